/** The intensities at which a record is tried. Each step is `step` (a share) above the last. */
export interface Ladder {
  readonly from: number;
  readonly to: number;
  readonly step: number;
}

/** `unknown`: the run failed or diverged. */
export type Verdict = 'stands' | 'collapses' | 'unknown';

export interface Climb {
  /** The intensities whose verdicts it rests on, in the order of use. */
  readonly used: number[];
  /** Those to run next: the first is needed, and the rest may be. Empty once the climb has ended. */
  readonly wanted: number[];
  /** The highest that it stood, below any collapse. */
  readonly stood?: number;
  /** The lowest that brought it down. */
  readonly collapsed?: number;
}

/** In rungs: a whole step, and then its quarters and sixteenths. */
const STRIDES = [16, 4, 1];
/** A structure that falls at a thousandth of the first intensity does not stand at all. */
const LOWEST_SHARE = 1e-3;

/**
 * Climbs to the first collapse, and then climbs the last step again in smaller ones. Bisection would not do: a block
 * may survive a record and fall under a weaker one. Verdicts that it did not ask for have no say, so runs may be made
 * ahead of need without changing the answer.
 */
export function climb({ from, to, step }: Ladder, verdictAt: (intensity: number) => Verdict | undefined): Climb {
  const rungsPerLog = STRIDES[0] / Math.log1p(step);
  const intensityOf = (rung: number): number =>
    Math.min(to, Number((from * Math.exp(rung / rungsPerLog)).toPrecision(5)));
  const used: number[] = [];
  let [stood, collapsed]: (number | undefined)[] = [];

  /** Tries rungs in turn until one has the verdict `until`. Returns the climb if it can go no further. */
  function walk(rungs: number[], until: Verdict): Climb | undefined {
    for (const [i, rung] of rungs.entries()) {
      const verdict = verdictAt(intensityOf(rung));
      if (!verdict) return state(rungs.slice(i));
      used.push(intensityOf(rung));
      if (verdict === 'unknown') return state([]);
      if (verdict === 'stands') stood = rung;
      else collapsed = rung;
      if (verdict === until) break;
    }
    return undefined;
  }
  const state = (rungs: number[]): Climb => ({
    used,
    wanted: rungs.map(intensityOf),
    stood: stood === undefined ? undefined : intensityOf(stood),
    collapsed: collapsed === undefined ? undefined : intensityOf(collapsed),
  });

  const top = Math.ceil(rungsPerLog * Math.log(to / from));
  const stopped = walk([...between(-STRIDES[0], top, STRIDES[0]), top], 'collapses');
  if (stopped || collapsed === undefined) return stopped ?? state([]);
  if (stood === undefined) {
    const below = between(0, -rungsPerLog * Math.log(LOWEST_SHARE), 4 * STRIDES[0]).map((rung) => -rung);
    const stopped = walk(below, 'stands');
    if (stopped || stood === undefined) return stopped ?? state([]);
  }
  for (const stride of STRIDES) {
    const stopped = walk(between(stood, collapsed, stride), 'collapses');
    if (stopped) return stopped;
  }
  return state([]);
}

/** Without either end. */
const between = (low: number, high: number, stride: number): number[] =>
  Array.from({ length: Math.max(0, Math.ceil((high - low) / stride) - 1) }, (_, i) => low + (i + 1) * stride);
