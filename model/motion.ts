import { InputError } from './errors.js';
import type { Factor, Samples, ShakeLoading, Signal, Sine } from './loading.js';

/** The ground's motion along one axis. The ground is at rest before t = 0. */
export interface Motion {
  /** m/s. At a jump, the value after it. */
  velocity(time: number): number;
  /** m/s², leaving out the jumps. */
  acceleration(time: number): number;
  /** Sudden changes of velocity, in s and m/s. */
  readonly jumps: readonly { time: number; change: number }[];
  /** When the signal ends, s. Infinite for a sine without `cycles`. */
  readonly duration: number;
  /** The shortest time in which the signal changes: a record's step, or a twentieth of a sine's period, s. */
  readonly grain: number;
}

const STILL: Motion = { velocity: () => 0, acceleration: () => 0, jumps: [], duration: 0, grain: Infinity };
const SMOOTH_START_CYCLES = 3;

export function motionOf(signal: Signal | undefined): Motion {
  if (signal?.sine) return sineMotion(signal.sine);
  return signal?.samples ? sampledMotion(signal.samples) : STILL;
}

export function shakeDuration(loading: ShakeLoading): number {
  if (!loading.x && !loading.y && !loading.z)
    throw new InputError(['loading'], 'a shake needs x, y or z', 'Give one a record or a sine.');
  const duration =
    loading.duration ?? Math.max(...shakeMotions(loading).map((motion) => motion.duration)) + loading.tail;
  if (duration === Infinity)
    throw new InputError(['loading'], 'the sine never ends', 'Give it cycles, or give the loading a duration.');
  return duration;
}

export const shakeMotions = ({ x, y, z }: ShakeLoading): Motion[] => [x, y, z].map(motionOf);

type Curve = (time: number) => number;

/** When its signal ends, a table driven by position stops, and one driven by acceleration coasts on. */
function ending(
  velocity: Curve,
  acceleration: Curve,
  duration: number,
  grain: number,
  end: 'stops' | 'coasts',
): Motion {
  const last = duration < Infinity ? velocity(duration) : 0;
  const after = end === 'coasts' ? last : 0;
  const jumps = [
    { time: 0, change: velocity(0) },
    { time: duration, change: after - last },
  ];
  return {
    velocity: (time) => (time < 0 ? 0 : time < duration ? velocity(time) : after),
    acceleration: (time) => (time < 0 || time > duration ? 0 : acceleration(time)),
    jumps: jumps.filter(({ change }) => change !== 0),
    duration,
    grain,
  };
}

function sineMotion({ acceleration, displacement, frequency, cycles = Infinity, start }: Sine): Motion {
  const omega = 2 * Math.PI * frequency;
  const rise = start === 'smooth' ? SMOOTH_START_CYCLES / frequency : 0;
  // Under the envelope (1 − cos kt)/2, a sine is the sum of three: each as [share, angular frequency].
  const k = Math.PI / rise;
  const rising = [
    [0.5, omega],
    [-0.25, omega + k],
    [-0.25, omega - k],
  ];
  const sum = (time: number, term: (w: number) => number): number =>
    time < rise ? rising.reduce((total, [share, w]) => total + share * term(w), 0) : term(omega);
  const [duration, grain] = [cycles / frequency, 0.05 / frequency];
  if (displacement !== undefined) {
    const velocity: Curve = (t) => (t === 0 && rise ? 0 : displacement * sum(t, (w) => w * Math.cos(w * t)));
    return ending(velocity, (t) => -displacement * sum(t, (w) => w * w * Math.sin(w * t)), duration, grain, 'stops');
  }
  const gained = (t: number, w: number): number => (1 - Math.cos(w * t)) / w;
  const atFull = rise && rising.reduce((total, [share, w]) => total + share * gained(rise, w), -gained(rise, omega));
  const velocity: Curve = (t) => acceleration! * (sum(t, (w) => gained(t, w)) + (t < rise ? 0 : atFull));
  return ending(velocity, (t) => acceleration! * sum(t, (w) => Math.sin(w * t)), duration, grain, 'coasts');
}

function sampledMotion({ quantity, dt, values: given }: Samples): Motion {
  const values = Float64Array.from(given);
  const last = values.length - 1;
  const interval = (time: number): number => Math.min(Math.floor(time / dt), last - 1);
  const slope = (series: Float64Array, i: number): number => (series[i + 1] - series[i]) / dt;
  const between = (series: Float64Array, time: number): number => {
    const i = interval(time);
    return series[i] + slope(series, i) * (time - i * dt);
  };
  if (quantity === 'acceleration') {
    const velocities = new Float64Array(values.length);
    for (let i = 0; i < last; i++) velocities[i + 1] = velocities[i] + (dt * (values[i] + values[i + 1])) / 2;
    const velocity: Curve = (time) => {
      const i = interval(time);
      return velocities[i] + ((time - i * dt) * (values[i] + between(values, time))) / 2;
    };
    return ending(velocity, (time) => between(values, time), last * dt, dt, 'coasts');
  }
  const centralSlope = (_: number, i: number): number =>
    (slope(values, Math.max(i - 1, 0)) + slope(values, Math.min(i, last - 1))) / 2;
  const velocities = quantity === 'velocity' ? values : values.map(centralSlope);
  const acceleration: Curve = (time) => slope(velocities, interval(time));
  return ending((time) => between(velocities, time), acceleration, last * dt, dt, 'stops');
}

/** A number that follows a signal. Before t = 0 it has its first value, and after the signal's end its last. */
export interface Course {
  at(time: number): number;
  /** When the signal ends, s. Infinite for a sine without `cycles`. */
  readonly duration: number;
  /** The shortest time in which it changes, s. */
  readonly grain: number;
  /** Its largest size. */
  readonly peak: number;
}

const STEADY: Course = { at: () => 1, duration: 0, grain: Infinity, peak: 1 };

export function factorOf(signal: Factor | undefined): Course {
  if (signal?.points) return polyline(signal.points);
  if (signal?.samples) return polyline(signal.samples.values.map((value, i) => [i * signal.samples!.dt, value]));
  if (!signal?.sine) return STEADY;
  const { frequency, cycles = Infinity, start } = signal.sine;
  const at = (time: number): number => {
    const done = Math.min(Math.max(0, time * frequency), cycles);
    const risen = start === 'smooth' ? Math.min(1, done / SMOOTH_START_CYCLES) : 1;
    return (Math.sin(2 * Math.PI * done) * (1 - Math.cos(Math.PI * risen))) / 2;
  };
  return { at, duration: cycles / frequency, grain: 0.05 / frequency, peak: 1 };
}

/** Straight lines through points of time and value. */
export function polyline(points: readonly (readonly [number, number])[]): Course {
  const [first, last] = [points[0], points.at(-1)!];
  return {
    at(time) {
      if (time <= first[0] || time >= last[0]) return (time <= first[0] ? first : last)[1];
      const i = lastAtOrBefore(time, points.length, (k) => points[k][0]);
      const [[from, before], [to, after]] = [points[i], points[i + 1]];
      return before + ((after - before) * (time - from)) / (to - from);
    },
    duration: last[0],
    grain: points.reduce((least, [time], i) => (i ? Math.min(least, time - points[i - 1][0]) : least), Infinity),
    peak: points.reduce((most, [, value]) => Math.max(most, Math.abs(value)), 0),
  };
}

/** The index of the last of some rising times that is not after a time. */
export function lastAtOrBefore(time: number, count: number, timeOf: (index: number) => number): number {
  let [low, high] = [0, count];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (timeOf(middle) <= time) low = middle;
    else high = middle;
  }
  return low;
}
