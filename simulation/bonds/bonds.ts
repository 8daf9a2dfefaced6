import { inverse, rotate } from '../../geometry/rotation.js';
import { subtract, type Vec3 } from '../../geometry/vector.js';
import type { BondBreak, BondForces } from '../../model/bonds/bond.js';
import { nameOf } from '../../model/names.js';
import type { Measures } from '../../model/result.js';
import { isFree, type BodyId, type Bond, type Scene } from '../../model/scene.js';
import type { EngineLink } from '../engine-link.js';
import type { Setup } from '../stage.js';
import { Gauge, resolveLoad, staysShut, type Resultants } from './breaking.js';
import { SIX } from './layout.js';
import { bodiesNear, closelyBonded } from './near-pairs.js';
import { BondSolver, type SolverMemory } from './solver.js';

/** Plain data, so that it can travel in a checkpoint. */
export interface BondsMemory {
  /** The bonds that are still held, in ascending order, and the ties. */
  held: number[];
  tied: number[];
  readonly breaks: BondBreak[];
  /** With the forces that they broke at. */
  readonly broken: Map<number, BondForces>;
  readonly peakUses: Float64Array;
  /** In the springs, and what the motors have given so far, J. */
  energy: number;
  motorWork: number;
  solver?: SolverMemory;
}

/** The scene's bonds: their two phases of a step, and the account of what broke. */
export class Bonds {
  memory: BondsMemory;
  readonly solver: BondSolver;
  private readonly gauge: Gauge;
  private readonly motors: ({ bond: number } & NonNullable<Bond['motor']>)[];
  /** Of the motors that run in this step, by bond. */
  private speeds = new Map<number, number>();

  /** The engine has `ties` as further bonds, after the scene's. */
  constructor(
    private readonly link: EngineLink,
    private readonly scene: Scene,
    private readonly ties: readonly Bond[],
    { settings, scale }: Setup,
  ) {
    this.solver = new BondSolver(link.world, scene, settings, scale);
    this.gauge = new Gauge(scene.bonds);
    this.motors = scene.bonds.flatMap(({ motor }, bond) => (motor ? { bond, ...motor } : []));
    const [held, tied, peakUses] = [[...scene.bonds.keys()], [...ties.keys()], new Float64Array(scene.bonds.length)];
    this.memory = { held, tied, breaks: [], broken: new Map(), peakUses, energy: 0, motorWork: 0 };
  }

  /** Gives the engine the forces that hold the bonds through the step that ends at a time. */
  applyForces(gravity: Vec3, time: number): void {
    const running = time > 0 ? this.motors.filter(({ bond }) => !this.memory.broken.has(bond)) : [];
    this.speeds = new Map(running.map(({ bond, speed, rise }) => [bond, speed * Math.min(1, time / rise)]));
    this.solver.beforeStep(this.link.state, gravity, this.speeds);
  }

  /**
   * Lets go of those that have passed a limit. A face that has cracked is held for as long as it is pressed shut: an
   * engine's contact is softer, and each one that took over would shake the rest.
   */
  breakOverloaded(time: number): void {
    const { solver, memory } = this;
    solver.afterStep(this.link.state);
    for (const [bond, speed] of this.speeds) memory.motorWork += speed * solver.linkage.arrays.impulses[SIX * bond + 3];
    this.release(this.failedBy(time));
    memory.energy = solver.energy;
  }

  /** For a body that leaves the world. */
  releaseAllOf(body: BodyId): void {
    this.release(this.memory.held.filter((bond) => this.scene.bonds[bond].bodies.includes(body)));
  }

  save(): BondsMemory {
    return { ...this.memory, solver: this.solver.save() };
  }

  restore(memory: BondsMemory): void {
    this.memory = memory;
    this.solver.restore(memory.solver!, memory.held);
  }

  measures(): Pick<Measures, 'brokenBonds' | 'bondForces'> {
    return { brokenBonds: this.memory.breaks, bondForces: this.scene.bonds.map((_, bond) => this.forcesOf(bond)) };
  }

  get brokenCount(): number {
    return this.memory.breaks.length;
  }

  private release(bonds: readonly number[]): void {
    if (bonds.length === 0) return;
    const { scene, memory, ties, link } = this;
    for (const bond of bonds) {
      this.noteBroken(bond);
      if (!scene.bonds[bond].contact) link.world.untie!(bond);
    }
    const released = new Set(bonds);
    this.solver.release(released);
    memory.held = memory.held.filter((bond) => !released.has(bond));
    if (memory.tied.length === 0) return;
    const isClose = closelyBonded(scene, memory.held);
    const near = bodiesNear(scene, memory.held, bonds);
    const isLoose = ({ bodies }: Bond): boolean => bodies.some((id) => near.has(id)) && !isClose(bodies);
    const loose = new Set(memory.tied.filter((tie) => isLoose(ties[tie])));
    for (const tie of loose) link.world.untie!(scene.bonds.length + tie);
    memory.tied = memory.tied.filter((tie) => !loose.has(tie));
  }

  /** Those that are broken and no longer pressed shut. It notes each that breaks now. */
  private failedBy(time: number): number[] {
    const { held, peakUses } = this.memory;
    const { loads } = this.solver;
    const failed: number[] = [];
    for (const bond of held) {
      if (!(peakUses[bond] > 1)) {
        this.gauge.read(bond, loads, peakUses);
        if (!(peakUses[bond] > 1)) continue;
        this.noteBreak(bond, time);
      }
      if (!staysShut(this.scene.bonds[bond], loads, SIX * bond)) failed.push(bond);
    }
    return failed;
  }

  private noteBreak(bond: number, time: number): void {
    this.noteBroken(bond);
    const { name, between, at } = this.forcesOf(bond);
    this.memory.breaks.push({ ...(name !== undefined && { name }), between, time, mode: this.gauge.mode, at });
  }

  private noteBroken(bond: number): void {
    this.memory.broken.set(bond, { ...this.forcesOf(bond), broken: true });
  }

  resultantsOf(bond: number): Resultants {
    return resolveLoad(this.scene.bonds[bond], this.solver.loads, SIX * bond);
  }

  private forcesOf(bond: number): BondForces {
    const { scene, solver, link } = this;
    const { name, bodies } = scene.bonds[bond];
    const { rotation } = solver.linkage.frameOf(bond, 0, link.state);
    return (
      this.memory.broken.get(bond) ?? {
        ...(name !== undefined && { name }),
        between: [nameOf(scene.bodies, bodies[0]), nameOf(scene.bodies, bodies[1])],
        at: solver.linkage.frameOf(bond, 1, link.state).position,
        broken: false,
        ...this.resultantsOf(bond),
        force: rotate(rotation, this.loadOf(bond, 0)),
        moment: rotate(rotation, this.loadOf(bond, 3)),
        peakUse: this.memory.peakUses[bond],
      }
    );
  }

  /** The upward force of the bonds to the ground and to bodies that are not free, N. */
  lift(): number {
    return this.memory.held.reduce((sum, bond) => {
      const [a, b] = this.scene.bonds[bond].bodies.map((id) => Number(isFree(this.scene.bodies, id)));
      if (a === b) return sum;
      const { rotation } = this.solver.linkage.frameOf(bond, 0, this.link.state);
      return sum + (b - a) * rotate(rotation, this.loadOf(bond, 0))[2];
    }, 0);
  }

  /** The farthest that any that is held has come apart beyond what its springs explain, m. */
  slip(): number {
    const { linkage } = this.solver;
    let farthest = 0;
    for (const bond of this.memory.held) {
      const [first, second] = [0, 1].map((end) => linkage.frameOf(bond, end, this.link.state));
      const apart = rotate(inverse(first.rotation), subtract(second.position, first.position));
      const { stiffness } = this.scene.bonds[bond];
      this.loadOf(bond, 0).forEach((load, axis) => {
        if (stiffness[axis]) farthest = Math.max(farthest, Math.abs(apart[axis] + load / stiffness[axis]));
      });
    }
    return farthest;
  }

  private loadOf(bond: number, offset: number): Vec3 {
    const { loads } = this.solver;
    const at = SIX * bond + offset;
    return [loads[at], loads[at + 1], loads[at + 2]];
  }
}
