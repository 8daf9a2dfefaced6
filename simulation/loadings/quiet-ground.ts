// Spares the engine the steps of a shake in which nothing can move. docs/method.md has the reasoning.
import { byAxis, length, ZERO, type Vec3 } from '../../geometry/vector.js';
import { appliedLoads } from '../../model/loads.js';
import { SPIN, STATE_STRIDE, VELOCITY } from '../../model/state.js';
import type { Stage } from '../stage.js';
import type { Simulation } from '../step.js';
import { QUIET } from '../tolerances.js';
import { BorneLoads } from './borne-loads.js';
import { smoothStep } from './loading-result.js';

/** Whether only weight and rigid dry joints act. Anything else may swing, creep or break under a load that it has borne. */
export function canRest({ scene, experiment, brittle, dummies, free }: Stage): boolean {
  const others = [scene.bonds, experiment.springs, appliedLoads(scene), brittle, dummies];
  const isPlain = (id: number): boolean => !scene.bodies[id].damping && !scene.blocks[id].velocity?.some(Boolean);
  return !scene.elasticJoints && others.every(({ length }) => length === 0) && free.every(isPlain);
}

/** The square of its tangent from the vertical. */
const slantOf = (gravity: Vec3): number => (gravity[0] ** 2 + gravity[1] ** 2) / gravity[2] ** 2;

/** Steps a shake, but leaves a structure that is at rest as it is for as long as the load is one that it has borne. */
export class QuietGround {
  private readonly steps: Record<'window' | 'calm' | 'lead', number>;
  private borne = new BorneLoads();
  /** Since the structure last moved, in steps. */
  private calm = 0;
  /** Of the present window: the state that it began with, its steps so far, the sum of their gravities, and the most slanted. */
  private readonly before: Float64Array;
  private taken = 0;
  private readonly total = new Float64Array(3);
  private peak = ZERO;
  /** For each free block: where it is in a state, the distance to its farthest corner, and its rest speed. */
  private readonly blocks: readonly Record<'at' | 'reach' | 'restSpeed', number>[];
  /** While the structure rests: the step at which it wakes, and the engine as it was left. */
  private rest?: { readonly until: number; readonly gravity: Vec3; readonly snapshot?: Uint8Array };

  /** `gravityIn` gives that of a step by its number. The engine takes the last step, which leaves the forces of the end. */
  constructor(
    private readonly sim: Simulation,
    private readonly gravityIn: (step: number) => Vec3,
    private readonly lastStep: number,
  ) {
    const { timeScale, shortestTimeScale, free, scene, structureOf } = sim.setup;
    this.blocks = free.map((id) => ({
      at: STATE_STRIDE * id,
      reach: length(scene.bodies[id].size) / 2,
      restSpeed: structureOf[id].restSpeed,
    }));
    this.steps = {
      window: sim.stepsIn(QUIET.window * shortestTimeScale),
      calm: sim.stepsIn(QUIET.calm * timeScale),
      lead: sim.stepsIn(QUIET.lead * timeScale),
    };
    this.before = sim.state.slice();
  }

  advance(): void {
    const { sim, rest } = this;
    const { step } = sim.totals;
    if (rest && step < rest.until) return sim.rest(rest.snapshot && this.gravityIn(step));
    if (rest) this.wake(rest);
    const gravity = this.gravityIn(step);
    sim.step(gravity);
    for (let axis = 0; axis < 3; axis++) this.total[axis] += gravity[axis];
    if (this.taken === 0 || slantOf(gravity) > slantOf(this.peak)) this.peak = gravity;
    if (++this.taken === this.steps.window) this.endWindow();
  }

  private endWindow(): void {
    const { sim, taken } = this;
    if (this.isMoving()) {
      if (this.calm > 0) this.borne = new BorneLoads();
      this.calm = 0;
    } else {
      this.borne.add(this.carried());
      this.calm += taken;
      if (this.calm >= this.steps.calm) this.restIfWorthwhile();
    }
    this.before.set(sim.state);
    this.taken = 0;
    this.total.fill(0);
  }

  private isMoving(): boolean {
    const { state } = this.sim;
    const sizeAt = (at: number): number => Math.sqrt(state[at] ** 2 + state[at + 1] ** 2 + state[at + 2] ** 2);
    return !this.blocks.every(
      ({ at, reach, restSpeed }) => sizeAt(at + VELOCITY) + reach * sizeAt(at + SPIN) < restSpeed,
    );
  }

  /** As much of the window's peak load as the joints carried. The rest set a block moving, however slightly. */
  private carried(): Vec3 {
    const { before, total, taken, peak } = this;
    const { state, setup } = this.sim;
    const [x, y, z] = [total[0] / taken, total[1] / taken, total[2] / taken];
    let gained = 0;
    for (const block of this.blocks) {
      const at = block.at + VELOCITY;
      gained = Math.max(gained, (state[at] - before[at]) * x + (state[at + 1] - before[at + 1]) * y);
    }
    const yielded = gained / (taken * setup.settings.step * (x * x + y * y)) || 0;
    const ofMean = Math.max(0, 1 - QUIET.excessPerYield * yielded);
    const alongPeak = (x * peak[0] + y * peak[1]) / (peak[0] ** 2 + peak[1] ** 2) || 0;
    const share = Math.max(0, Math.min(z / peak[2], (1 + QUIET.slack) * ofMean * alongPeak));
    return [share * peak[0], share * peak[1], z];
  }

  private restIfWorthwhile(): void {
    const { sim } = this;
    const { step } = sim.totals;
    let until = step;
    while (until < this.lastStep && this.borne.has(this.gravityIn(until))) until++;
    if (until - step < 2 * this.steps.lead) return;
    this.rest = { until, gravity: sim.gravity!, snapshot: sim.showsForces ? sim.world.save() : undefined };
  }

  /** Takes the last few steps after all, and eases the joints from the load that they were left with to the present one. */
  private wake({ until, gravity, snapshot }: NonNullable<QuietGround['rest']>): void {
    const { sim } = this;
    const { lead } = this.steps;
    sim.wake(lead, snapshot);
    for (let i = 1; i <= lead; i++) {
      const [due, share] = [this.gravityIn(until - lead + i - 1), smoothStep(i / lead)];
      sim.step(byAxis((axis) => gravity[axis] + share * (due[axis] - gravity[axis])));
    }
    this.before.set(sim.state);
    this.rest = undefined;
  }
}
