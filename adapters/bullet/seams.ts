// A block sinks a little into what it lies on, so at a flush joint it meets the side of the next block, and would stop
// dead. Such a point is false if it lies in the plane that the block rides on, and the next block ends at that plane.
import { addScaled, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../../geometry/vector.js';
import { GROUND } from '../../model/scene.js';
import { BODY, POINT } from './layout.js';
import type { BodyLengths } from './lengths.js';
import { intoBody, vectorAt, type Manifolds } from './manifolds.js';

/** Cosines: within 2.5°, and within 14°. */
const [PARALLEL, ALIKE] = [0.999, 0.97];
/** A false point is dropped, and so is always new. An old one can only turn false as its surroundings change. */
const SUBSTEPS_BETWEEN_CHECKS = 8;
/** Bullet ages a point up to twice in the substep that finds it. */
const NEW = 2;

/** The ground has no seams. */
const isOnGround = (manifolds: Manifolds, manifold: number): boolean =>
  manifolds.id(manifold, 0) === GROUND || manifolds.id(manifold, 1) === GROUND;

export function dropSeamPoints(manifolds: Manifolds, lengths: BodyLengths): void {
  for (const manifold of manifolds.fresh) {
    if (isOnGround(manifolds, manifold)) continue;
    for (let i = manifolds.count(manifold) - 1; i >= 0; i--) {
      const point = manifolds.point(manifold, i);
      const age = manifolds.age(point);
      if (age > NEW && age % (NEW * SUBSTEPS_BETWEEN_CHECKS) >= NEW) continue;
      if (isAtSeam(manifolds, lengths, manifold, point, 0) || isAtSeam(manifolds, lengths, manifold, point, 1))
        manifolds.remove(manifold, i);
    }
  }
}

/** `side` is that of the block that rides. */
function isAtSeam(manifolds: Manifolds, lengths: BodyLengths, manifold: number, point: number, side: number): boolean {
  const { heap } = manifolds;
  const rider = manifolds.id(manifold, side);
  const next = manifolds.id(manifold, 1 - side);
  const tolerance = Math.min(lengths.flush(rider), lengths.flush(next));
  const skins = lengths.skin(rider) + lengths.skin(next);
  const at = point + (side ? POINT.positionOnA : POINT.positionOnB);
  // A fixed block rides on a moving one's parts as much as they on it.
  for (const other of manifolds.of(manifolds.canMove(rider) ? rider : next)) {
    const own = manifolds.id(other, 0) === rider ? 0 : 1;
    if (other === manifold || manifolds.id(other, own) !== rider || manifolds.count(other) === 0) continue;
    const seat = manifolds.deepest(other);
    if (heap[seat + POINT.distance] > tolerance + skins) continue;
    const sign = own ? -1 : 1;
    const onSupport = seat + (own ? POINT.positionOnA : POINT.positionOnB);
    let cosine = 0;
    let height = lengths.skin(manifolds.id(other, 1 - own));
    for (let axis = 0; axis < 3; axis++) {
      const up = sign * heap[seat + POINT.normalOnB + axis];
      cosine += up * heap[point + POINT.normalOnB + axis];
      height += up * (heap[at + axis] - heap[onSupport + axis]);
    }
    const sunk = Math.max(0, -heap[seat + POINT.distance]);
    if (Math.abs(cosine) > ALIKE || height > tolerance + skins || height < -(tolerance + skins + sunk)) continue;

    // Between two parts of one block, the false point would make the true one beside it seem false in turn.
    if (isLoaded(manifolds, manifold) && !isLoaded(manifolds, other)) continue;
    if (reachesFrom(manifolds, manifold, point, seat) > 2 * (tolerance + skins) + sunk) continue;

    const shape = manifolds.shape(next, point, 1 - side);
    if (shape.kind === 'sphere') return false;
    const body = manifolds.body(manifold, 1 - side);
    const up = intoBody(heap, body, scale(vectorAt(heap, seat + POINT.normalOnB), sign));
    const top = shape.solid.faces.find(({ normal }) => dot(normal, up) > PARALLEL);
    if (!top) continue;
    const place = intoBody(heap, body, subtract(vectorAt(heap, at), vectorAt(heap, body + BODY.origin)));
    if (height + top.offset * lengths.scale - dot(top.normal, place) < tolerance) return true;
  }
  return false;
}

function isLoaded(manifolds: Manifolds, manifold: number): boolean {
  for (let i = 0; i < manifolds.count(manifold); i++)
    if (manifolds.heap[manifolds.point(manifold, i) + POINT.impulse] > 0) return true;
  return false;
}

/** How far the face that a point is part of extends from it, along a seat's normal. */
function reachesFrom(manifolds: Manifolds, manifold: number, point: number, seat: number): number {
  const of = (word: number, field: number): Vec3 => vectorAt(manifolds.heap, word + field);
  let reach = 0;
  for (let i = 0; i < manifolds.count(manifold); i++) {
    const other = manifolds.point(manifold, i);
    if (dot(of(other, POINT.normalOnB), of(point, POINT.normalOnB)) < ALIKE) continue;
    const away = subtract(of(other, POINT.positionOnB), of(point, POINT.positionOnB));
    reach = Math.max(reach, Math.abs(dot(away, of(seat, POINT.normalOnB))));
  }
  return reach;
}

/** Of a block's thickness: how far beyond a point its base is looked for. */
const BEYOND = 0.02;
/** A base that rises more steeply than this is a chamfer. */
const FLAT = 0.05;

/**
 * A block that rocks has sunk a little at its pivot. As its base comes down flat, it would meet the edge of a
 * flush joint just before its own far edge lands, and two such blows take less energy than the one. So a closing point
 * that the base runs on past is set back by the pivot's depth and a substep's travel, by when the far edge has been found.
 */
export function levelSeamEdges(manifolds: Manifolds, lengths: BodyLengths, leastSpeed: number, substep: number): void {
  const { heap } = manifolds;
  for (const manifold of manifolds.fresh) {
    if (isOnGround(manifolds, manifold) || manifolds.topSpeed(manifold) < leastSpeed) continue;
    for (let i = 0; i < manifolds.count(manifold); i++) {
      const point = manifolds.point(manifold, i);
      const speed = manifolds.closingSpeed(manifold, point);
      if (heap[point + POINT.impulse] > 0 || speed < leastSpeed) continue;
      const depth =
        pivotDepth(manifolds, lengths, manifold, point, 0) ?? pivotDepth(manifolds, lengths, manifold, point, 1);
      if (depth !== undefined) heap[point + POINT.distance] += depth + speed * substep;
    }
  }
}

/** Nothing, unless the block on that `side` rocks in the point's plane, and its base runs on past the point. */
function pivotDepth(
  manifolds: Manifolds,
  lengths: BodyLengths,
  manifold: number,
  point: number,
  side: number,
): number | undefined {
  const { heap } = manifolds;
  const rider = manifolds.id(manifold, side);
  if (!manifolds.canMove(rider)) return undefined;
  const up = scale(vectorAt(heap, point + POINT.normalOnB), side ? -1 : 1);
  let depth: number | undefined;
  for (const other of manifolds.of(rider)) {
    if (!isLoaded(manifolds, other)) continue;
    const seat = manifolds.deepest(other);
    const sign = manifolds.id(other, 0) === rider ? 1 : -1;
    if (sign * dot(up, vectorAt(heap, seat + POINT.normalOnB)) > PARALLEL)
      depth = Math.max(depth ?? 0, -heap[seat + POINT.distance]);
  }
  if (depth === undefined) return undefined;

  const body = manifolds.body(manifold, side);
  const spin = subtract(
    vectorAt(heap, body + BODY.spin),
    vectorAt(heap, manifolds.body(manifold, 1 - side) + BODY.spin),
  );
  const falling = cross(spin, up);
  if (length(falling) === 0) return undefined;
  const step = BEYOND * lengths.thickness(rider);
  const onRider = vectorAt(heap, point + (side ? POINT.positionOnB : POINT.positionOnA));
  const arm = addScaled(subtract(onRider, vectorAt(heap, body + BODY.origin)), up, lengths.skin(rider));
  const beyond = intoBody(heap, body, addScaled(arm, normalize(falling), step));
  const runsOn = manifolds
    .shapesOf(rider)
    .some(({ solid }) =>
      solid.faces.every(({ normal, offset }) => dot(normal, beyond) < offset * lengths.scale + FLAT * step),
    );
  return runsOn ? depth : undefined;
}
