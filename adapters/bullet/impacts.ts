// Bullet's few iterations leave an impact unfinished, and its warm start then repeats the blow in the next substep: a
// flat landing spins, and a heavy block rebounds from a light one. So impacts are solved first, and by themselves.
import { scale, subtract, type Vec3 } from '../../geometry/vector.js';
import { GRAVITY } from '../../model/quantities.js';
import type { BodyId, Scene } from '../../model/scene.js';
import { solveImpact, type StruckBody, type StruckPoint } from '../impact-solver.js';
import { BODY, POINT, VECTOR_WORDS } from './layout.js';
import type { BodyLengths } from './lengths.js';
import { vectorAt, type Manifolds } from './manifolds.js';
import type { Ammo } from './module.js';
import type { BulletSettings } from './settings.js';

/** In the speed that gravity gives in a substep. Anything slower is the give of the joints. */
const LEAST_SPEED = 4;
/** Of the impact's speed. What is left of a bounce's error turns the block throughout its flight. */
const TOLERANCE = { bounce: 1e-7, stop: 1e-4 };
/**
 * Blocks that touch may spend `burst` iterations of one point at once, and earn `perSubstep` iterations of all their
 * points back. So a rare impact is solved in full even in a large structure, and the ceaseless ones of a collapse, of
 * which none decides, add little to its cost. `least` is worth starting on, and `toStart` is what that costs.
 */
const ALLOWANCE = { burst: 5e5, perSubstep: 1, least: 50, toStart: 10 };
/** In Bullet's units: so far apart that the solver leaves the point alone. */
const APART = 1e6;

export class Impacts {
  /** What the last substep's impacts gave the first body at each point. */
  readonly impulses = new Map<number, Vec3>();
  private readonly substep: number;
  private readonly bodyCount: number;
  private readonly mostIterations: number;
  readonly leastSpeed: number;
  /** The word of each body's spent iterations. They are in the heap, so that a snapshot has them. */
  private readonly spent: number;

  constructor(
    ammo: Ammo,
    private readonly manifolds: Manifolds,
    scene: Scene,
    private readonly lengths: BodyLengths,
    private readonly settings: BulletSettings,
  ) {
    this.substep = settings.step / settings.substeps;
    this.bodyCount = scene.bodies.length;
    this.mostIterations = settings.bullet.impactIterations;
    this.leastSpeed = LEAST_SPEED * (scene.gravity || GRAVITY) * lengths.scale * this.substep;
    this.spent = ammo._malloc(4 * scene.bodies.length) >> 2;
    ammo.HEAPF32.fill(0, this.spent, this.spent + scene.bodies.length);
  }

  resolve(): void {
    const { manifolds, spent } = this;
    const { heap } = manifolds;
    if (this.impulses.size > 0) this.impulses.clear();
    for (let at = spent; at < spent + this.bodyCount; at++) heap[at] = Math.max(0, heap[at] - ALLOWANCE.perSubstep);
    if (!this.mostIterations) return;
    let solved: Set<BodyId> | undefined;
    for (const manifold of manifolds.all) {
      if (!this.isStruck(manifold)) continue;
      const id = manifolds.id(manifold, manifolds.canMove(manifolds.id(manifold, 0)) ? 0 : 1);
      if (!(solved ??= new Set()).has(id)) for (const member of this.solveAround(id)) solved.add(member);
    }
  }

  /** Leaves Bullet no bounce that is solved here, and no point that it would brake ahead of its bounce. */
  deferBounces(): void {
    const { manifolds } = this;
    const { heap } = manifolds;
    for (const manifold of manifolds.all) {
      for (let i = 0; i < manifolds.count(manifold); i++) {
        const point = manifolds.point(manifold, i);
        if (heap[point + POINT.restitution] === 0) continue;
        if (heap[point + POINT.distance] > 0 && manifolds.closingSpeed(manifold, point) > this.leastSpeed)
          heap[point + POINT.distance] = APART;
        if (this.mostIterations) heap[point + POINT.restitution] = 0;
      }
    }
  }

  private isStruck(manifold: number): boolean {
    const { manifolds } = this;
    if (manifolds.topSpeed(manifold) < this.leastSpeed) return false;
    for (let i = 0; i < manifolds.count(manifold); i++) {
      const point = manifolds.point(manifold, i);
      const gap = Math.max(0, manifolds.heap[point + POINT.distance]);
      if (gap > 0 && manifolds.heap[point + POINT.restitution] > 0) continue;
      if (manifolds.closingSpeed(manifold, point) - gap / this.substep > this.leastSpeed) return true;
    }
    return false;
  }

  /** Returns the bodies that touch the first, directly or not. */
  private solveAround(first: BodyId): Iterable<BodyId> {
    const { manifolds, spent } = this;
    const { heap } = manifolds;
    const indices = new Map([[first, 0]]);
    const words: number[] = [];
    const joined: number[] = [];
    let [count, mostSpent, mayBounce] = [0, 0, false];
    for (const [id, index] of indices) {
      mostSpent = Math.max(mostSpent, heap[spent + id]);
      for (const manifold of manifolds.of(id)) {
        const side = manifolds.id(manifold, 0) === id ? 0 : 1;
        const other = manifolds.id(manifold, 1 - side);
        words[index] = manifolds.body(manifold, side);
        if (manifolds.count(manifold) === 0 || indices.get(other)! < index) continue;
        if (manifolds.canMove(other) && !indices.has(other)) indices.set(other, indices.size);
        joined.push(manifold);
        count += manifolds.count(manifold);
        for (let i = 0; i < manifolds.count(manifold); i++)
          mayBounce ||= heap[manifolds.point(manifold, i) + POINT.restitution] > 0;
      }
    }
    const allowed = Math.max(ALLOWANCE.least, ALLOWANCE.burst / count) - mostSpent;
    if (allowed < ALLOWANCE.least && !mayBounce) return indices.keys();
    const most = Math.min(this.mostIterations, Math.max(allowed, this.settings.iterations));
    const iterations = this.solve(words, joined, indices, most);
    if (allowed > 0) for (const id of indices.keys()) heap[spent + id] += iterations + ALLOWANCE.toStart;
    return indices.keys();
  }

  private solve(words: number[], joined: number[], indices: Map<BodyId, number>, mostIterations: number): number {
    const { manifolds, lengths } = this;
    const { heap } = manifolds;
    const points: (StruckPoint & { word: number })[] = [];
    let fastest = 0;
    for (const manifold of joined) {
      const [a, b] = [manifolds.id(manifold, 0), manifolds.id(manifold, 1)];
      for (let i = 0; i < manifolds.count(manifold); i++) {
        const word = manifolds.point(manifold, i);
        const gap = Math.max(0, heap[word + POINT.distance]);
        const speed = manifolds.closingSpeed(manifold, word);
        const restitution = speed > this.leastSpeed ? heap[word + POINT.restitution] : 0;
        // The corners of a face that lands flat bounce together, though rounding brings one down first.
        if (restitution > 0 && gap > lengths.skin(a) + lengths.skin(b)) continue;
        fastest = Math.max(fastest, speed);
        // Both arms reach one place, or friction across the overlap would be a couple from nowhere.
        const arm = (side: number): Vec3 =>
          subtract(
            vectorAt(heap, word + POINT.positionOnB),
            vectorAt(heap, manifolds.body(manifold, side) + BODY.origin),
          );
        points.push({
          word,
          bodies: [indices.get(b) ?? -1, indices.get(a) ?? -1],
          arms: [arm(1), arm(0)],
          normal: vectorAt(heap, word + POINT.normalOnB),
          friction: heap[word + POINT.friction],
          parting: restitution > 0 ? restitution * speed : -gap / this.substep,
        });
      }
    }
    const tolerance = fastest * TOLERANCE[points.some(({ parting }) => parting > 0) ? 'bounce' : 'stop'];
    const bodies = words.map((word) => struckBody(heap, word));
    const { velocities, impulses, iterations } = solveImpact(bodies, points, tolerance, mostIterations);
    words.forEach((word, i) => {
      heap.set(velocities.subarray(6 * i, 6 * i + 3), word + BODY.velocity);
      heap.set(velocities.subarray(6 * i + 3, 6 * i + 6), word + BODY.spin);
    });
    points.forEach(({ word }, i) => this.impulses.set(word, impulses[i]));
    return iterations;
  }
}

const struckBody = (heap: Float32Array, body: number): StruckBody => ({
  velocity: vectorAt(heap, body + BODY.velocity),
  spin: vectorAt(heap, body + BODY.spin),
  inverseMass: scale(vectorAt(heap, body + BODY.linearFactor), heap[body + BODY.inverseMass]),
  inverseInertia: [0, 1, 2].map((row) => vectorAt(heap, body + BODY.inverseInertia + VECTOR_WORDS * row)),
});
