import type { Engine, World } from '../adapters/engine.js';
import type { Vec3 } from '../geometry/vector.js';
import type { BodyId } from '../model/scene.js';
import { SPIN, startingState, STATE_STRIDE, VELOCITY, type Contact } from '../model/state.js';
import { TrackedBlocks, type BlockPeaks } from './block-peaks.js';
import { BodySums } from './body-sums.js';
import { Bonds, type BondsMemory } from './bonds/bonds.js';
import { tiesOfNearPairs } from './bonds/near-pairs.js';
import { tiltOf } from './collapse.js';
import { EngineLink } from './engine-link.js';
import { Forces } from './forces.js';
import { BrittleBlocks, withWholes } from './fracture.js';
import type { Setup } from './stage.js';
import { RUNAWAY_ENERGY } from './tolerances.js';

/** A run's one clock, and what the run has added up so far. */
export class Totals {
  /** In steps and in s; negative while gravity rises. */
  step = 0;
  time = 0;
  /** The work of the loading, J. */
  input = 0;
  /** The least that the energy less the input has been, and the most that it has risen above that since, J. */
  leastBalance = 0;
  gain = 0;
  peakKinetic = 0;
  maxDisplacement = 0;
  /** rad */
  maxRotation = 0;
  blockPeaks: BlockPeaks = [];
}

/** A moment of a run that a simulation of the same experiment, in any thread, can go on from. It is plain data. */
export interface Checkpoint {
  readonly snapshot: Uint8Array;
  readonly state: Float64Array;
  readonly totals: Totals;
  readonly bonds?: BondsMemory;
  readonly fractures?: BrittleBlocks['fractures'];
}

/** Thrown out of a step. The simulation then still holds the last state that made sense. */
export class Divergence extends Error {}

const BLOCK_SUBSTEPS_BETWEEN_PAUSES = 2000;

/** A scene being stepped on an engine. A loading drives it by calling `step`. */
export class Simulation implements Disposable {
  readonly state: Float64Array;
  totals = new Totals();
  /** The cost so far. A restore turns the clock in `totals` back, but not this. */
  stepsTaken = 0;
  /** Those of them that the engine was spared, and whether the last was one. */
  restingSteps = 0;
  isResting = false;
  /** Whether the contacts' forces may be asked for after any step. */
  showsForces = false;
  readonly world: World;
  readonly forces: Forces;
  readonly brittle?: BrittleBlocks;
  readonly sums: BodySums;
  readonly tracked: TrackedBlocks;
  /** Of the last step: the state before it, its gravity, and the forces and torques that were set for it. */
  readonly previous: Float64Array;
  gravity: Vec3 | undefined;
  readonly applied = new Map<BodyId, readonly [Vec3, Vec3]>();
  /** It may only look. */
  afterStep?: () => void;
  private readonly startingSpringEnergy: number;
  private readonly stepsBetweenPauses: number;
  /** The setup's step and gravity, and the energy of a fall through its extent. Each step would have to look them up. */
  private readonly interval: number;
  private readonly weight: number;
  private readonly fallEnergy: number;

  static async open(engine: Engine, setup: Setup): Promise<Simulation> {
    const scene = withWholes(setup);
    const ties = tiesOfNearPairs(scene);
    const link = await EngineLink.open(engine, { ...scene, bonds: [...scene.bonds, ...ties] }, setup);
    return new Simulation(setup, link, scene.bonds.length > 0 ? new Bonds(link, scene, ties, setup) : undefined);
  }

  private constructor(
    readonly setup: Setup,
    private readonly link: EngineLink,
    readonly bonds?: Bonds,
  ) {
    this.world = link.world;
    this.state = startingState(setup.scene);
    this.previous = this.state.slice();
    this.forces = new Forces(setup);
    if (setup.brittle.length > 0) this.brittle = new BrittleBlocks(link, setup, bonds);
    this.sums = new BodySums(setup);
    this.tracked = new TrackedBlocks(setup.scene);
    this.totals.blockPeaks = this.tracked.raise([], this.state);
    this.totals.maxRotation = tiltOf(this.tracked.firstTurn);
    this.interval = setup.settings.step;
    this.weight = setup.scene.gravity;
    this.fallEnergy = this.sums.mass * setup.scale.gravity * setup.scale.extent;
    this.startingSpringEnergy = this.forces.energy(this.state);
    this.stepsBetweenPauses = Math.ceil(BLOCK_SUBSTEPS_BETWEEN_PAUSES / (setup.free.length * setup.settings.substeps));
  }

  /** One step, under a gravity that includes the loading. `share` scales the constant forces. */
  step(gravity: Vec3, share = 1): void {
    const { bonds, brittle, link } = this;
    const endTime = (this.totals.step + 1) * this.interval;
    const loadingBefore = this.loadingPotential(gravity);
    this.stepsTaken++;
    try {
      this.applyGravity(gravity);
      this.forces.apply(this, this.state, share, this.totals.time, this.setup);
      brittle?.gatherForces();
      bonds?.applyForces(gravity, endTime);
      link.world.step();
      link.readState();
      bonds?.breakOverloaded(endTime);
      if (brittle?.splitStruck(endTime)) this.readBack();
    } catch (error) {
      throw error instanceof WebAssembly.RuntimeError ? new Divergence(`the engine failed (${error.message})`) : error;
    }
    this.previous.set(this.state);
    this.publishState();
    this.balanceEnergy(gravity, share, loadingBefore);
    this.advanceTotals();
    this.afterStep?.();
  }

  /**
   * Lets a step pass in which nothing moves. With a gravity, the engine takes it too, only so that it has that step's
   * forces to show: `wake` must then put it back.
   */
  rest(gravity?: Vec3): void {
    this.isResting = true;
    this.stepsTaken++;
    this.restingSteps++;
    this.setClock(this.totals.step + 1);
    if (!gravity) return;
    this.applyGravity(gravity);
    this.world.step();
  }

  /** Ends a rest, and takes back so many of its steps. */
  wake(steps: number, snapshot?: Uint8Array): void {
    this.isResting = false;
    this.stepsTaken -= steps;
    this.restingSteps -= steps;
    this.setClock(this.totals.step - steps);
    if (snapshot) this.world.restore(snapshot);
    this.gravity = undefined;
  }

  private applyGravity(gravity: Vec3): void {
    if (gravity[0] === this.gravity?.[0] && gravity[1] === this.gravity[1] && gravity[2] === this.gravity[2]) return;
    this.world.setGravity((this.gravity = gravity));
  }

  /** After bodies were changed between steps. The bonds solve from the exact values, which the engine would round. */
  private readBack(): void {
    if (!this.bonds) this.link.readState();
    this.brittle?.carryPieces();
  }

  /** From the engine's bodies to the scene's. */
  private publishState(): void {
    if (this.brittle) this.brittle.showPieces(this.state);
    else this.state.set(this.link.state);
    this.sums.update(this.state);
  }

  private balanceEnergy(gravity: Vec3, share: number, loadingBefore: number): void {
    const { sums, totals, potential } = this;
    const ofForces = share * this.forces.work(this.previous, this.state);
    const input = totals.input + this.loadingPotential(gravity) - loadingBefore + ofForces;
    const balance = sums.kinetic + potential - input;
    const available = this.fallEnergy + Math.abs(totals.input) + Math.abs(potential) + this.startingSpringEnergy;
    if (!(balance < RUNAWAY_ENERGY * available)) {
      this.state.set(this.previous);
      sums.update(this.state);
      throw new Divergence(Number.isFinite(balance) ? 'it made energy without bound' : 'a number was not finite');
    }
    totals.input = input;
    totals.leastBalance = Math.min(totals.leastBalance, balance);
    totals.gain = Math.max(totals.gain, balance - totals.leastBalance);
  }

  private advanceTotals(): void {
    const { sums, totals } = this;
    this.setClock(totals.step + 1);
    totals.peakKinetic = Math.max(totals.peakKinetic, sums.kinetic);
    totals.maxDisplacement = Math.max(totals.maxDisplacement, sums.farthest);
    const peaks = this.tracked.raise(totals.blockPeaks, this.state);
    if (peaks !== totals.blockPeaks) totals.maxRotation = Math.max(totals.maxRotation, tiltOf(this.tracked.firstTurn));
    totals.blockPeaks = peaks;
  }

  /** A step's change in this is the loading's work: that of gravity beyond the plain weight, and that of the motors, J. */
  private loadingPotential(gravity: Vec3): number {
    const { shift } = this.sums;
    const vertical = gravity[2] + this.weight;
    return gravity[0] * shift[0] + gravity[1] * shift[1] + vertical * shift[2] + (this.bonds?.memory.motorWork ?? 0);
  }

  /** Against the level ground and the start, with the springs, the joints and the bonds, J. */
  get potential(): number {
    const inSprings = this.forces.energy(this.state) - this.startingSpringEnergy + (this.world.jointEnergy?.() ?? 0);
    return this.weight * this.sums.shift[2] + inSprings + (this.bonds?.memory.energy ?? 0);
  }

  /** True every few milliseconds of work: time to report progress, and to look for an abort. */
  get isDueToPause(): boolean {
    return this.stepsTaken % this.stepsBetweenPauses === 0;
  }

  /** The whole number of steps nearest to a time, and at least one. */
  stepsIn(seconds: number): number {
    return Math.max(1, Math.round(seconds / this.interval));
  }

  setClock(step: number): void {
    this.totals.step = step;
    this.totals.time = step * this.interval;
  }

  setForce(body: BodyId, force: Vec3, torque: Vec3): void {
    this.applied.set(body, [force, torque]);
    (this.brittle ?? this.bonds?.solver ?? this.world).setForce(body, force, torque);
  }

  setVelocity(body: BodyId, velocity: Vec3): void {
    const carrier = this.carrierOf(body);
    this.world.setVelocity(carrier, velocity);
    this.link.state.set(velocity, STATE_STRIDE * carrier + VELOCITY);
  }

  /** For a driven body that turns. */
  setSpin(body: BodyId, spin: Vec3): void {
    this.world.setSpin!(body, spin);
    this.link.state.set(spin, STATE_STRIDE * body + SPIN);
  }

  /** Sets the velocities of free blocks, and counts what that adds as input. */
  launch(velocities: readonly { body: BodyId; velocity: Vec3 }[]): void {
    const before = this.sums.kinetic;
    for (const { body, velocity } of velocities) this.setVelocity(body, velocity);
    this.readBack();
    this.publishState();
    this.totals.input += this.sums.kinetic - before;
  }

  contacts(of?: ReadonlySet<BodyId>): Contact[] {
    return (this.brittle ?? this.link).contacts(of);
  }

  /** The engine's body that one of the scene's moves with. */
  carrierOf(body: BodyId): BodyId {
    return this.brittle?.carrierOf(body) ?? body;
  }

  save(): Checkpoint {
    const { state, totals, bonds, brittle } = this;
    const own = structuredClone({ state, totals, bonds: bonds?.save(), fractures: brittle?.fractures });
    return { ...own, snapshot: this.world.save() };
  }

  restore({ snapshot, state, totals, bonds, fractures }: Checkpoint): void {
    this.world.restore(snapshot);
    this.link.readState();
    this.bonds?.restore(structuredClone(bonds!));
    this.brittle?.restore(new Map(fractures));
    this.gravity = undefined;
    this.state.set(state);
    this.totals = Object.assign(new Totals(), totals);
    this.sums.update(this.state);
  }

  [Symbol.dispose](): void {
    this.world[Symbol.dispose]();
  }
}
