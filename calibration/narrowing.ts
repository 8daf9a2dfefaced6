import { mean } from '../validation/metrics.js';
import { distance, type Point } from './space.js';

// CMA-ES finds the right valley, but takes hundreds of trials to reach its floor. These get there in tens.

interface Scored {
  readonly loss: number;
  readonly point: Point;
}

/** Shares of a range. */
const [FIRST_STRIDE, LEAST_STRIDE] = [0.05, 2e-4];

/**
 * Steps each way along each axis from the best, and then along all the axes that gained at once. An axis that gains
 * nothing halves its stride. `attempt` gives undefined for a point once the budget is spent.
 */
export async function compassSearch(
  best: () => Scored,
  attempt: (points: Point[]) => Promise<(Scored | undefined)[]>,
): Promise<void> {
  let strides = best().point.map(() => FIRST_STRIDE);
  while (strides.some((stride) => stride > LEAST_STRIDE)) {
    const { point, loss } = best();
    const around = await attempt(
      strides.flatMap((stride, i) => [-stride, stride].map((by) => point.with(i, point[i] + by))),
    );
    if (around.includes(undefined)) return;
    const gains = strides
      .map((_, i) => bestOf(around.slice(2 * i, 2 * i + 2) as Scored[]))
      .map((each) => (each.loss < loss ? each : undefined));
    await attempt([point.map((share, i) => gains[i]?.point[i] ?? share)]);
    strides = strides.map((stride, i) => (gains[i] ? stride : stride / 2));
  }
}

/** For one parameter: halfway from the best trials to their neighbours, and the middle of the best. */
export function besideBest(trials: readonly Scored[]): Point[] {
  const { loss } = bestOf(trials);
  const line = trials.toSorted((a, b) => a.point[0] - b.point[0]);
  const [first, last] = [
    line.findIndex((each) => each.loss === loss),
    line.findLastIndex((each) => each.loss === loss),
  ];
  const halfway = (a: number, b: number): Point[] =>
    line[a] && line[b] ? [[(line[a].point[0] + line[b].point[0]) / 2]] : [];
  return [...halfway(first - 1, first), ...halfway(last, last + 1), ...halfway(first, last)];
}

/** Where several share the least loss, as on a tread of a stepped one, that nearest to their middle. */
export function bestOf<Each extends Scored>(trials: readonly Each[]): Each {
  const least = trials.reduce((loss, trial) => Math.min(loss, trial.loss), Infinity);
  const equals = trials.filter(({ loss }) => loss === least);
  const middle = equals[0].point.map((_, i) => {
    const shares = equals.map(({ point }) => point[i]).sort((a, b) => a - b);
    return mean([shares[0], shares.at(-1)!]);
  });
  return equals.reduce((best, each) => (distance(each.point, middle) < distance(best.point, middle) ? each : best));
}
