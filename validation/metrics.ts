export interface Curve {
  readonly times: readonly number[];
  readonly values: readonly number[];
}

/** A curve's value between its samples, and its first or last value beyond them. */
export function valueAt({ times, values }: Curve, time: number): number {
  let [before, after] = [0, times.length - 1];
  if (time <= times[before]) return values[before];
  if (time >= times[after]) return values[after];
  while (after - before > 1) {
    const middle = (before + after) >> 1;
    if (times[middle] <= time) before = middle;
    else after = middle;
  }
  return values[before] + ((values[after] - values[before]) * (time - times[before])) / (times[after] - times[before]);
}

/** The middles of `count` equal stretches of a span of time. */
export const evenTimes = ([from, to]: readonly [number, number], count: number): number[] =>
  Array.from({ length: count }, (_, i) => from + ((i + 0.5) * (to - from)) / count);

const SAMPLES = 2000;

/** The mean of |a − b| over a span of time, whatever the two curves' own sampling. */
export function meanDifference(a: Curve, b: Curve, span: readonly [number, number]): number {
  return mean(evenTimes(span, SAMPLES).map((time) => Math.abs(valueAt(a, time) - valueAt(b, time))));
}

/** A block within this share of α from upright no longer rocks. Han gives no figure for it. */
const STILL_SHARE = 0.01;

/** Han's two errors, as shares of α: up to the `cutoff`, when both curves are still, and to the first impact (T/4). */
export function hanErrors(
  run: Curve,
  theory: Curve,
  alpha: number,
  firstImpact: number,
): { whole: number; quarter: number; cutoff: number } {
  const lastRocking = ({ times, values }: Curve): number =>
    times[values.findLastIndex((value) => Math.abs(value) > STILL_SHARE * alpha)] ?? 0;
  const cutoff = Math.max(lastRocking(run), lastRocking(theory), firstImpact);
  return {
    whole: meanDifference(run, theory, [0, cutoff]) / alpha,
    quarter: meanDifference(run, theory, [0, firstImpact]) / alpha,
    cutoff,
  };
}

/** The largest size of a curve from when it first exceeds `floor` until it next changes sign. 0 if it never does. */
export function firstPeak(values: readonly number[], floor: number): number {
  let peak = 0;
  for (const value of values) {
    if (value * peak < 0) break;
    if (Math.abs(value) > Math.max(floor, Math.abs(peak))) peak = value;
  }
  return Math.abs(peak);
}

export const relativeError = (value: number, reference: number): number => Math.abs(value / reference - 1);

export const mean = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0) / values.length;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
