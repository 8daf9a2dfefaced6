import { toDegrees } from '../geometry/vector.js';
import { SAMPLING } from './tolerances.js';

/** A block that lands and stays never quite passes upright, so a passing counts from this close, rad. */
const UPRIGHT = SAMPLING.leastSwing / 2;
/** A chatter without end must not fill the memory. */
const MOST_IMPACTS = 10_000;

/** Finds when a rocking block passes through upright, and how far it swings after each passing. */
export class ImpactFinder {
  readonly impactTimes: number[] = [];
  /** ° */
  readonly peakRotations: number[] = [];
  /** The tilt at the peak of the present swing. */
  private readonly peak = { x: 0, y: 0, size: 0 };
  private readonly last = { time: 0, along: 0, rate: 0 };

  /** From the block's turn as a quaternion. It runs in each step, and so makes no objects. */
  add(time: number, turn: Float64Array): void {
    const sine = Math.sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]);
    const perSine = sine && ((turn[3] < 0 ? -2 : 2) * Math.atan2(sine, Math.abs(turn[3]))) / sine;
    const x = turn[0] * perSine;
    const y = turn[1] * perSine;
    const { peak, last, impactTimes, peakRotations } = this;
    const size = Math.sqrt(x * x + y * y);
    const along = peak.size ? (x * peak.x + y * peak.y) / peak.size : size;
    // The axis of a block that lies on its back flips from side to side, which is no passing.
    if (peak.size > SAMPLING.leastSwing && along < UPRIGHT && size < Math.PI / 2) {
      if (impactTimes.length === MOST_IMPACTS) return;
      // The impact changes the rate within the step, so the rate before it gives the time.
      const interval = time - last.time;
      const rate = last.rate < 0 ? last.rate : (along - last.along) / interval;
      impactTimes.push(last.time + Math.min(last.along / -rate, interval + UPRIGHT / -rate));
      peakRotations.push(0);
      Object.assign(peak, { x: 0, y: 0, size: 0 });
      Object.assign(last, { time, along: 0, rate: 0 });
      return;
    }
    if (size > peak.size) {
      peak.x = x;
      peak.y = y;
      peak.size = size;
      if (impactTimes.length > 0)
        peakRotations[impactTimes.length - 1] = Math.max(peakRotations[impactTimes.length - 1], toDegrees(size));
    }
    last.rate = time > last.time ? (along - last.along) / (time - last.time) : 0;
    last.time = time;
    last.along = along;
  }
}
