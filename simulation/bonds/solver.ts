import type { World } from '../../adapters/engine.js';
import { ZERO, type Vec3 } from '../../geometry/vector.js';
import type { SolverSettings } from '../../model/result.js';
import type { BodyId, Scene } from '../../model/scene.js';
import type { SceneScale } from '../../model/scene-scale.js';
import { BONDS } from '../tolerances.js';
import { ContactMemory } from './contact-memory.js';
import { DirectSolver, eliminationOrder } from './direct.js';
import { groupsOf, type Group, type GroupSolver } from './groups.js';
import { IterativeSolver } from './iterative.js';
import { HELD, SCALARS, SIX } from './layout.js';
import { Linkage, type List } from './linkage.js';

interface HeldGroup extends Group {
  readonly solver: GroupSolver;
  readonly bodyList: List;
  readonly bondList: List;
  staleness: number;
}

/** All that a solver carries from one step to the next. */
export type SolverMemory = readonly Float64Array[];

/**
 * Holds bonds in any engine. Before each step it solves for their forces, with what the contacts did in the steps
 * before, and gives those forces to the engine. docs/bonds.md has the equations.
 */
export class BondSolver {
  readonly linkage: Linkage;
  private readonly contacts: ContactMemory;
  private readonly applied = new Map<BodyId, readonly [Vec3, Vec3]>();
  private groups: HeldGroup[] = [];
  private grouped = new Set<BodyId>();
  private readonly step: number;

  constructor(
    private readonly world: World,
    private readonly scene: Scene,
    { step, substeps }: SolverSettings,
    { gravity, blockSize }: SceneScale,
  ) {
    this.step = step;
    // One substep moves a body at its final velocity, and many at the mean of its first and last.
    this.linkage = new Linkage(scene, { step, lead: step * (1 - 1 / (2 * substeps)), blockSize });
    this.contacts = new ContactMemory(this.linkage, BONDS.reboundShare * Math.sqrt(gravity * blockSize));
    this.regroup([], [...scene.bonds.keys()]);
  }

  /** Six for each bond: the force and moment in its springs, on its second body and in its own frame. A release moves them. */
  get loads(): Float64Array {
    return this.linkage.arrays.loads;
  }

  /** In the springs of the bonds that are held, J. */
  get energy(): number {
    return this.groups.reduce((sum, { bondList }) => {
      this.linkage.run('twiceEnergy', bondList);
      return sum + this.linkage.result / 2;
    }, 0);
  }

  /** A force besides the bonds'. */
  setForce(body: BodyId, force: Vec3, torque: Vec3): void {
    this.applied.set(body, [force, torque]);
    this.linkage.arrays.applied.set([...force, ...torque], SIX * body);
    if (!this.grouped.has(body)) this.world.setForce(body, force, torque);
  }

  /** Gives the engine the forces for a step. `speeds` are the motors', by bond. */
  beforeStep(state: Float64Array, gravity: Vec3, speeds: ReadonlyMap<number, number>): void {
    const { linkage, step } = this;
    linkage.scalars.set(gravity, SCALARS.gravity);
    linkage.arrays.state.set(state);
    for (const group of this.groups) this.place(group);
    for (const [bond, speed] of speeds) linkage.arrays.biases[SIX * bond + 3] -= speed;
    for (const group of this.groups) {
      this.solve(group);
      this.stopRebound(group);
      this.giveForces(group);
      group.staleness += step * this.stretch(group);
    }
  }

  afterStep(state: Float64Array): void {
    this.linkage.arrays.state.set(state);
    for (const { bodyList } of this.groups) this.linkage.run('learn', bodyList);
  }

  release(bonds: ReadonlySet<number>): void {
    const touched = this.groups.filter((group) => group.bonds.some((bond) => bonds.has(bond)));
    const kept = touched.flatMap((group) => group.bonds.filter((bond) => !bonds.has(bond))).sort((a, b) => a - b);
    for (const bond of bonds) {
      const { normal, isOnFace } = this.scene.bonds[bond];
      const pressing = normal.reduce((sum, part, i) => sum + part * this.loads[SIX * bond + i], 0);
      const ends = [...this.linkage.ends.subarray(2 * bond, 2 * bond + 2)].filter((id) => id !== HELD);
      if (isOnFace && pressing > 0) this.contacts.takeOver(bond, ends);
      this.loads.fill(0, SIX * bond, SIX * bond + SIX);
    }
    this.regroup(touched, kept);
  }

  save(): SolverMemory {
    // So that going on from here gives the same bits as a restored run, which has to place everything.
    for (const group of this.groups) group.staleness = Infinity;
    return this.memory.map((own) => own.slice());
  }

  restore(memory: SolverMemory, bonds: readonly number[]): void {
    this.memory.forEach((own, i) => own.set(memory[i]));
    this.grouped = new Set(this.linkage.ends.filter((id) => id !== HELD));
    this.regroup(this.groups, bonds);
  }

  private get memory(): SolverMemory {
    const { loads, expected, impulses, velocities } = this.linkage.arrays;
    return [loads, expected, impulses, velocities];
  }

  private regroup(old: readonly HeldGroup[], bonds: readonly number[]): void {
    const { linkage } = this;
    const fresh = groupsOf(linkage.ends, bonds).map((group) => {
      const pivots = eliminationOrder(
        linkage.ends,
        group,
        BONDS.budget.fixed + BONDS.budget.perBody * group.bodies.length,
      );
      const solver = pivots ? new DirectSolver(linkage, group, pivots) : new IterativeSolver(linkage, group);
      return { ...group, solver };
    });
    linkage.clearRoom();
    this.groups = [...this.groups.filter((group) => !old.includes(group)), ...fresh].map(
      ({ bodies, bonds, solver }) => {
        solver.layOut();
        return {
          bodies,
          bonds,
          solver,
          bodyList: linkage.list(bodies),
          bondList: linkage.list(bonds),
          staleness: Infinity,
        };
      },
    );
    const before = this.grouped;
    this.grouped = new Set(this.groups.flatMap(({ bodies }) => bodies));
    for (const id of before)
      if (!this.grouped.has(id)) this.world.setForce(id, ...(this.applied.get(id) ?? [ZERO, ZERO]));
  }

  private place(group: HeldGroup): void {
    const { linkage } = this;
    linkage.run('hold', group.bondList);
    if (group.staleness < BONDS.stale) return;
    linkage.run('placeBodies', group.bodyList);
    linkage.run('placeBonds', group.bondList);
    group.solver.prepare();
    group.staleness = 0;
  }

  private solve({ bodyList, solver }: HeldGroup): void {
    this.linkage.run('predict', bodyList);
    solver.solve();
  }

  /** What was learnt in stopping a group would throw it back. This keeps just the share that leaves it stopped. */
  private stopRebound(group: HeldGroup): void {
    const { contacts } = this;
    const rebounds = contacts.rebounds(group.bodies, group.bodyList);
    if (rebounds.length === 0) return;
    const withAll = contacts.work(rebounds);
    contacts.scale(rebounds, 0);
    this.solve(group);
    const withNone = contacts.work(rebounds);
    if (withNone >= 0) return;
    contacts.scale(rebounds, withNone / (withNone - withAll));
    this.solve(group);
  }

  private giveForces({ bodies, bondList }: HeldGroup): void {
    const { linkage, step, world } = this;
    linkage.run('addToTotals', bondList);
    const { totals } = linkage.arrays;
    for (const id of bodies) {
      const at = SIX * id;
      const force: Vec3 = [totals[at] / step, totals[at + 1] / step, totals[at + 2] / step];
      world.setForce(id, force, [totals[at + 3] / step, totals[at + 4] / step, totals[at + 5] / step]);
    }
  }

  /** Moves each spring's load on by the step. Returns how fast the group is leaving the place where it was factored, 1/s. */
  private stretch({ bodyList, bondList }: HeldGroup): number {
    const { linkage } = this;
    linkage.run('stretch', bondList);
    const sliding = linkage.result;
    linkage.run('fastestSpin', bodyList);
    return Math.max(sliding, linkage.result);
  }
}
