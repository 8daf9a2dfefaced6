import { columnOf, type History, type Measures } from '../model/result.js';
import { evenTimes, mean, valueAt, type Curve } from '../validation/metrics.js';
import type { CurveTarget, Target } from './targets.js';

/** The sizes that stand in for a reference of 0, by measure. */
export type Scales = ReadonlyMap<string, number>;

export interface Match {
  /** Signed differences from the target, as shares of its size. Their number depends on the target alone. */
  readonly residuals: number[];
  /** What the run gave. For a curve, its values at `sampleTimes`. */
  readonly value: unknown;
}

const CURVE_SAMPLES = 500;
/** A swing under this share of a curve's largest is taken for noise. */
const LEAST_SWING = 0.05;
/** For a wrong verdict, or for a value that the run never reached. */
const WHOLLY_WRONG = 1;

const largest = (values: readonly number[]): number => values.reduce((most, x) => Math.max(most, Math.abs(x)), 0);

/** The mean size of each measure's references that are not 0. */
export function scalesOf(targets: readonly Target[]): Scales {
  const sizes = new Map<string, number[]>();
  for (const target of targets) {
    if (target.measure === 'history' || typeof target.value !== 'number' || target.value === 0) continue;
    sizes.set(target.measure, [...(sizes.get(target.measure) ?? []), Math.abs(target.value)]);
  }
  return new Map([...sizes].map(([measure, all]) => [measure, mean(all)]));
}

export function match(target: Target, measures: Measures, history: History | undefined, scales: Scales): Match {
  if (target.measure === 'history') return matchCurve(target, history!);
  const [value, wanted] = [measures[target.measure], target.value];
  if (typeof wanted === 'number') {
    const scale = Math.abs(wanted) || (scales.get(target.measure) ?? 1);
    return { value, residuals: [typeof value === 'number' ? (value - wanted) / scale : WHOLLY_WRONG] };
  }
  if (typeof wanted === 'object') return { value, residuals: listResiduals((value ?? []) as number[], wanted) };
  return { value, residuals: [String(value).toLowerCase() === String(wanted).toLowerCase() ? 0 : WHOLLY_WRONG] };
}

/** An item that the run lacks counts as 0, and one beyond those wanted does not count. */
function listResiduals(values: readonly number[], wanted: readonly number[]): number[] {
  const scale = mean(wanted.map(Math.abs)) || 1;
  return wanted.map((each, i) => ((values[i] ?? 0) - Math.abs(each)) / scale);
}

export const sampleTimes = ({ span }: CurveTarget): number[] => evenTimes(span, CURVE_SAMPLES);

function matchCurve(target: CurveTarget, history: History): Match {
  const run = { times: columnOf(history, 'time')!, values: columnOf(history, target.column.name)! };
  const wanted = { times: target.times, values: target.column.values };
  const [from, to] = target.span;
  const within = (curve: Curve): number[] => [
    valueAt(curve, from),
    ...curve.values.filter((_, i) => curve.times[i] > from && curve.times[i] < to),
    valueAt(curve, to),
  ];
  const size = largest(within(wanted));
  const times = sampleTimes(target);
  const value = times.map((time) => valueAt(run, time));
  if (target.metric === 'curve' || size === 0)
    return { value, residuals: times.map((time, i) => (value[i] - valueAt(wanted, time)) / (size || 1)) };
  const [peaks, wantedPeaks] = [run, wanted].map((curve) => swingPeaks(within(curve), LEAST_SWING * size));
  return { value, residuals: listResiduals(peaks, wantedPeaks) };
}

/** The largest size in each swing. A swing ends when the curve has passed `floor` on the other side. */
function swingPeaks(values: readonly number[], floor: number): number[] {
  const peaks: number[] = [];
  let side = 0;
  for (const value of values.filter((each) => Math.abs(each) > floor)) {
    if (Math.sign(value) !== side) peaks.push(0);
    side = Math.sign(value);
    peaks[peaks.length - 1] = Math.max(peaks.at(-1)!, Math.abs(value));
  }
  return peaks;
}
