import type Types from 'ammojs-typed/wasm';
import { length } from '../../geometry/vector.js';
import { GROUND, type BodyId, type Scene } from '../../model/scene.js';
import { BODY, expectLayout, POINT, SOLVER, VECTOR_WORDS } from './layout.js';
import type { BodyLengths } from './lengths.js';
import type { Manifolds } from './manifolds.js';
import { wordOf, type Ammo } from './module.js';
import { ENTRY } from './near-callback.js';

/**
 * How far a pair may move before its contacts are sought again. A contact is found while the two skins overlap, so none
 * can close unseen within a share of one. However thick the skin, the points stay within a share of the block's thickness.
 */
const LEEWAY = { ofSkin: 0.5, ofThickness: 5e-4 };

/** Looks after the pairs that have hardly moved, and whose contacts Bullet has therefore not sought again. */
export class StillPairs {
  /** The word of the first body's entry for the near callback. It is in the heap, so that a snapshot has it. */
  readonly table: number;
  /** For the ground and each body. */
  private readonly leeways: Float32Array;
  private readonly solver: number;

  /** Without `findsWholeFaces`, Bullet needs several searches to gather a joint's points. */
  constructor(
    ammo: Ammo,
    dynamics: Types.btDiscreteDynamicsWorld,
    private readonly manifolds: Manifolds,
    { bodies }: Scene,
    private readonly lengths: BodyLengths,
    findsWholeFaces: boolean,
  ) {
    const ids = [GROUND, ...bodies.keys()];
    const isFaceted = (id: BodyId): boolean =>
      id === GROUND || bodies[id].shapes.every(({ kind }) => kind === 'box' || kind === 'hull');
    this.leeways = Float32Array.from(ids, (id) =>
      findsWholeFaces && isFaceted(id)
        ? Math.min(LEEWAY.ofSkin * lengths.skin(id), LEEWAY.ofThickness * lengths.thickness(id))
        : 0,
    );
    this.table = (ammo._malloc(4 * ENTRY.words * ids.length) >> 2) + ENTRY.words;
    for (const id of ids) {
      const corners = id === GROUND ? [] : bodies[id].shapes.flatMap(({ solid }) => solid.vertices);
      const reach = corners.reduce((most, corner) => Math.max(most, length(corner)), 0);
      ammo.HEAPF32[this.table + ENTRY.words * id + ENTRY.reach] = id === GROUND ? Infinity : reach * lengths.scale;
    }
    this.renewLeeways(ammo.HEAPF32);
    this.solver = wordOf(ammo, dynamics.getSolverInfo());
    expectLayout("the solver's splitImpulse", ammo.HEAP32[this.solver + SOLVER.splitImpulse], 1);
  }

  /** Moves their points with their bodies, and renews the gaps between the true surfaces. */
  carryPoints(): void {
    const { manifolds, lengths } = this;
    const { heap } = manifolds;
    if (manifolds.fresh.length === manifolds.all.length) return;
    for (const manifold of manifolds.all) {
      if (!manifolds.isKnown(manifold)) continue;
      const first = manifolds.point(manifold, 0);
      const end = manifolds.point(manifold, manifolds.count(manifold));
      place(heap, manifolds.body(manifold, 0), first, end, POINT.inA, POINT.positionOnA);
      place(heap, manifolds.body(manifold, 1), first, end, POINT.inB, POINT.positionOnB);
      const skins = lengths.skin(manifolds.id(manifold, 0)) + lengths.skin(manifolds.id(manifold, 1));
      for (let point = first; point < end; point += POINT.words) {
        let gap = skins;
        for (let at = point; at < point + 3; at++)
          gap += (heap[at + POINT.positionOnA] - heap[at + POINT.positionOnB]) * heap[at + POINT.normalOnB];
        heap[point + POINT.distance] = gap;
      }
    }
  }

  /**
   * Bullet takes out a deep overlap by moving the two bodies without giving them a velocity, so their contacts must be
   * sought again. Where there is no such overlap, it is spared the iterations that look for one.
   */
  endSubstep(): void {
    const { manifolds, solver, table } = this;
    const { heap, integers } = manifolds;
    if (integers[solver + SOLVER.splitImpulse]) this.renewLeeways(heap);
    integers[solver + SOLVER.splitImpulse] = 0;
    const deep = heap[solver + SOLVER.splitThreshold];
    for (const manifold of manifolds.all) {
      if (heap[manifolds.deepest(manifold) + POINT.distance] > deep) continue;
      integers[solver + SOLVER.splitImpulse] = 1;
      for (let side = 0; side < 2; side++) {
        const id = manifolds.id(manifold, side);
        if (manifolds.canMove(id)) heap[table + ENTRY.words * id + ENTRY.leeway] = 0;
      }
    }
    manifolds.markKnown();
  }

  private renewLeeways(heap: Float32Array): void {
    const { leeways, table } = this;
    for (let i = 0; i < leeways.length; i++) heap[table + ENTRY.words * (i - 1) + ENTRY.leeway] = leeways[i];
  }
}

/** Takes a field of some points from a body's frame to the ground's. */
function place(heap: Float32Array, body: number, first: number, end: number, from: number, to: number): void {
  for (let axis = 0, row = body + BODY.basis; axis < 3; axis++, row += VECTOR_WORDS) {
    const x = heap[row];
    const y = heap[row + 1];
    const z = heap[row + 2];
    const origin = heap[body + BODY.origin + axis];
    for (let point = first; point < end; point += POINT.words)
      heap[point + to + axis] =
        origin + x * heap[point + from] + y * heap[point + from + 1] + z * heap[point + from + 2];
  }
}
