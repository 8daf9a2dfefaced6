import { ZERO, type Vec3 } from '../../geometry/vector.js';
import type { ShakeLoading } from '../../model/loading.js';
import { shakeDuration, shakeMotions, type Motion } from '../../model/motion.js';
import type { Simulation } from '../step.js';
import { canRest, QuietGround } from './quiet-ground.js';
import { stepsOf, type Program } from './timed.js';

/** The ground's velocity along one axis at the two ends of a step. Steps are mostly asked for in order. */
class AxisSteps {
  before = 0;
  after = 0;
  private step = -1;

  constructor(
    private readonly motion: Motion,
    private readonly interval: number,
  ) {}

  /** Returns the mean acceleration in the step. The ground is at rest before the first. */
  goTo(step: number): number {
    const { motion, interval } = this;
    if (step !== this.step) {
      this.before = step === this.step + 1 ? this.after : step && motion.velocity(step * interval);
      this.after = motion.velocity((step + 1) * interval);
      this.step = step;
    }
    return (this.after - this.before) / interval;
  }
}

/** In the ground's frame: each step takes the ground's change of velocity from every block, jumps included. */
export function shakeProgram(sim: Simulation, loading: ShakeLoading, engineMayRest: boolean): Program {
  const [weight, interval] = [sim.setup.scene.gravity, sim.setup.settings.step];
  const motions = shakeMotions(loading);
  const duration = shakeDuration(loading);
  const axes = motions.map((motion) => new AxisSteps(motion, interval));
  const gravityIn = (step: number): Vec3 => [
    0 - axes[0].goTo(step),
    0 - axes[1].goTo(step),
    -weight - axes[2].goTo(step),
  ];
  const mayRest = engineMayRest && !loading.solveAtRest && canRest(sim.setup);
  let quiet: QuietGround | undefined;
  const displacement = Float64Array.from(ZERO);
  return {
    duration,
    waitsForOutcome: loading.duration === undefined,
    endsFree: true,
    severity: 'displaced',
    stopsAt: 'down',
    headings: ['X', 'Y', 'Z'].map((axis) => ({ name: `ground.acceleration${axis}`, unit: 'm/s²' })),
    advance() {
      const { step } = sim.totals;
      for (let axis = 0; axis < 3; axis++) {
        axes[axis].goTo(step);
        displacement[axis] += ((axes[axis].before + axes[axis].after) * interval) / 2;
      }
      if (mayRest) (quiet ??= new QuietGround(sim, gravityIn, stepsOf(duration, interval) - 1)).advance();
      else sim.step(gravityIn(step));
    },
    values: () => motions.map((motion) => motion.acceleration(sim.totals.time)),
    ground: () => ({ groundDisplacement: [displacement[0], displacement[1], displacement[2]] }),
  };
}
