import type Types from 'ammojs-typed/wasm';
import { addScaled, byAxis, dot, length, scale, subtract, type Vec3 } from '../../geometry/vector.js';
import type { BodyId, Scene, Shape } from '../../model/scene.js';
import { ARRAY, BODY, DISPATCHER, MANIFOLD, POINT, VECTOR_WORDS } from './layout.js';
import type { BodyLengths } from './lengths.js';
import { wordOf, type Ammo } from './module.js';

export const vectorAt = (heap: Float32Array, word: number): Vec3 => [heap[word], heap[word + 1], heap[word + 2]];

/** Turns a vector from the ground's axes to a body's. */
export function intoBody(heap: Float32Array, body: number, [x, y, z]: Vec3): Vec3 {
  const along = (at: number): number => heap[at] * x + heap[at + VECTOR_WORDS] * y + heap[at + 2 * VECTOR_WORDS] * z;
  return [along(body + BODY.basis), along(body + BODY.basis + 1), along(body + BODY.basis + 2)];
}

export const outOfBody = (heap: Float32Array, body: number, vector: Vec3): Vec3 =>
  byAxis((row) => dot(vectorAt(heap, body + BODY.basis + VECTOR_WORDS * row), vector));

/** Setting an array's length is slow, even to what it is. */
function cutTo(list: number[], length: number): void {
  while (list.length > length) list.pop();
}

/**
 * Bullet's contact points, in the heap. A manifold holds up to four for one pair of shapes, and its normals point from
 * its second body to its first. Manifolds, points and bodies are all given by their words.
 */
export class Manifolds {
  /** Those that have points, as of the last `list`. */
  readonly all: number[] = [];
  /** Those of them that Bullet has looked at since `markKnown`. */
  readonly fresh: number[] = [];
  /** Those without points: their shapes' bounding boxes meet. */
  readonly empty: number[] = [];
  heap: Float32Array;
  integers: Int32Array;
  /** For the ground and each body, more than the distance from its centre to any corner. */
  private readonly reaches: Float64Array;
  /** For the same, whether it can move, and the materials of its shapes. */
  private readonly moves: Uint8Array;
  private readonly materials: Int32Array[];
  private readonly dispatcher: number;
  private readonly byBody: number[][];
  private isSorted = false;

  constructor(
    private readonly ammo: Ammo,
    dispatcher: Types.btDispatcher,
    private readonly scene: Scene,
    private readonly lengths: BodyLengths,
  ) {
    this.reaches = Float64Array.from([0, ...scene.bodies.map(({ size }) => length(size) * lengths.scale)]);
    this.dispatcher = wordOf(ammo, dispatcher);
    this.moves = Uint8Array.from([0, ...scene.bodies.map(({ motion }) => Number(motion !== 'fixed'))]);
    this.materials = [scene.ground ? [scene.ground] : [], ...scene.bodies.map(({ shapes }) => shapes)].map((parts) =>
      Int32Array.from(parts.map(({ material }) => material)),
    );
    this.byBody = scene.bodies.map(() => []);
    [this.heap, this.integers] = [ammo.HEAPF32, ammo.HEAP32];
  }

  /** Call after any call into Bullet. */
  list(): void {
    this.renewViews();
    const { integers } = this;
    const array = this.dispatcher + DISPATCHER.manifolds;
    const first = integers[array + ARRAY.data] >> 2;
    const size = integers[array + ARRAY.size];
    let found = 0;
    let fresh = 0;
    for (let i = 0; i < size; i++) {
      const manifold = integers[first + i] >> 2;
      if (this.count(manifold) === 0) this.empty[i - found] = manifold;
      else {
        this.all[found++] = manifold;
        if (!this.isKnown(manifold)) this.fresh[fresh++] = manifold;
      }
    }
    cutTo(this.empty, size - found);
    cutTo(this.all, found);
    cutTo(this.fresh, fresh);
    this.isSorted = false;
  }

  /** A view is emptied when the heap grows. */
  renewViews(): void {
    if (this.heap.length > 0) return;
    this.heap = this.ammo.HEAPF32;
    this.integers = this.ammo.HEAP32;
  }

  isKnown(manifold: number): boolean {
    return this.heap[this.point(manifold, 0) + POINT.isKnown] !== 0;
  }

  markKnown(): void {
    for (const manifold of this.fresh) this.heap[this.point(manifold, 0) + POINT.isKnown] = 1;
  }

  count(manifold: number): number {
    return this.integers[manifold + MANIFOLD.count];
  }

  point(manifold: number, index: number): number {
    return manifold + MANIFOLD.points + POINT.words * index;
  }

  deepest(manifold: number): number {
    let deepest = this.point(manifold, 0);
    for (let i = 1; i < this.count(manifold); i++) {
      const point = this.point(manifold, i);
      if (this.heap[point + POINT.distance] < this.heap[deepest + POINT.distance]) deepest = point;
    }
    return deepest;
  }

  body(manifold: number, side: number): number {
    return this.integers[manifold + MANIFOLD.bodies + side] >> 2;
  }

  id(manifold: number, side: number): BodyId {
    return this.integers[this.body(manifold, side) + BODY.userIndex];
  }

  /** The substeps since a point was found. */
  age(point: number): number {
    return this.integers[point + POINT.age];
  }

  /** The shape of a block that a point lies on. */
  shape(id: BodyId, point: number, side: number): Shape {
    const { shapes } = this.scene.bodies[id];
    return (shapes.length > 1 && shapes[this.integers[point + POINT.children + side]]) || shapes[0];
  }

  material(manifold: number, point: number, side: number): number {
    const materials = this.materials[this.id(manifold, side) + 1];
    return (materials.length > 1 ? materials[this.integers[point + POINT.children + side]] : undefined) ?? materials[0];
  }

  shapesOf(id: BodyId): readonly Shape[] {
    return this.scene.bodies[id].shapes;
  }

  canMove(id: BodyId): boolean {
    return this.moves[id + 1] === 1;
  }

  /** Those on a body that can move. */
  of(id: BodyId): readonly number[] {
    if (!this.isSorted) {
      for (const own of this.byBody) cutTo(own, 0);
      for (const manifold of this.all) {
        for (let side = 0; side < 2; side++)
          if (this.canMove(this.id(manifold, side))) this.byBody[this.id(manifold, side)].push(manifold);
      }
      this.isSorted = true;
    }
    return this.byBody[id];
  }

  /** Tells the solver to use a point's friction directions as they are. */
  keepDirections(point: number): void {
    this.integers[point + POINT.directionsSet] = 1;
  }

  /** Puts a point at a place on the second body's true surface, with the first body a gap away along the normal. In metres. */
  setPoint(manifold: number, point: number, onB: Vec3, normal: Vec3, gap: number): void {
    const { heap, lengths } = this;
    const skins = lengths.skin(this.id(manifold, 0)) + lengths.skin(this.id(manifold, 1));
    const second = scale(onB, lengths.scale);
    // Bullet's points are on the skins, which are taken off again whenever the gap is worked out from them.
    const first = addScaled(second, normal, gap * lengths.scale - skins);
    const own = (side: number, place: Vec3): Vec3 => {
      const body = this.body(manifold, side);
      return intoBody(heap, body, subtract(place, vectorAt(heap, body + BODY.origin)));
    };
    heap.set(first, point + POINT.positionOnA);
    heap.set(second, point + POINT.positionOnB);
    heap.set(own(0, first), point + POINT.inA);
    heap.set(own(1, second), point + POINT.inB);
    heap.set(normal, point + POINT.normalOnB);
    heap[point + POINT.distance] = gap * lengths.scale;
  }

  /** The last point takes its place. */
  remove(manifold: number, index: number): void {
    const last = this.point(manifold, --this.integers[manifold + MANIFOLD.count]);
    this.integers.copyWithin(this.point(manifold, index), last, last + POINT.words);
  }

  keepOnly(manifold: number, point: number): void {
    this.integers.copyWithin(this.point(manifold, 0), point, point + POINT.words);
    this.integers[manifold + MANIFOLD.count] = 1;
  }

  /** No point of one body passes the other faster. */
  topSpeed(manifold: number): number {
    const { heap } = this;
    const a = this.body(manifold, 0);
    const b = this.body(manifold, 1);
    const reachA = this.reaches[this.id(manifold, 0) + 1];
    const reachB = this.reaches[this.id(manifold, 1) + 1];
    let speed = 0;
    for (let k = 0; k < 3; k++) {
      speed += Math.abs(heap[a + BODY.velocity + k] - heap[b + BODY.velocity + k]);
      speed += reachA * Math.abs(heap[a + BODY.spin + k]) + reachB * Math.abs(heap[b + BODY.spin + k]);
    }
    return speed;
  }

  /** How fast the two bodies near each other at a point. */
  closingSpeed(manifold: number, point: number): number {
    const { heap } = this;
    const normalX = heap[point + POINT.normalOnB];
    const normalY = heap[point + POINT.normalOnB + 1];
    const normalZ = heap[point + POINT.normalOnB + 2];
    let speed = 0;
    for (let side = 0; side < 2; side++) {
      const body = this.body(manifold, side);
      const x = heap[point + POINT.positionOnB] - heap[body + BODY.origin];
      const y = heap[point + POINT.positionOnB + 1] - heap[body + BODY.origin + 1];
      const z = heap[point + POINT.positionOnB + 2] - heap[body + BODY.origin + 2];
      const spinX = heap[body + BODY.spin];
      const spinY = heap[body + BODY.spin + 1];
      const spinZ = heap[body + BODY.spin + 2];
      const alongNormal =
        normalX * (heap[body + BODY.velocity] + spinY * z - spinZ * y) +
        normalY * (heap[body + BODY.velocity + 1] + spinZ * x - spinX * z) +
        normalZ * (heap[body + BODY.velocity + 2] + spinX * y - spinY * x);
      speed += side ? alongNormal : -alongNormal;
    }
    return speed;
  }
}
