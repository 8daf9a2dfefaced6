import type { Scene } from '../../model/scene.js';
import { MANIFOLD, POINT } from './layout.js';
import type { BodyLengths } from './lengths.js';
import type { Manifolds } from './manifolds.js';

/** Gives each point the distance between the blocks' true surfaces. */
export function takeOffSkins(manifolds: Manifolds, lengths: BodyLengths): void {
  const { heap } = manifolds;
  for (const manifold of manifolds.fresh) {
    const skins = lengths.skin(manifolds.id(manifold, 0)) + lengths.skin(manifolds.id(manifold, 1));
    for (let i = 0; i < manifolds.count(manifold); i++) heap[manifolds.point(manifold, i) + POINT.distance] += skins;
  }
}

/** Bullet would multiply the two bodies' frictions, and hold the product to 10. */
export function setPairFriction(manifolds: Manifolds, { friction, materials }: Scene, bounces: boolean): void {
  const { heap } = manifolds;
  // Whether a point may bounce changes with its load, even in a pair that lies still.
  for (const manifold of bounces ? manifolds.all : manifolds.fresh) {
    for (let i = 0; i < manifolds.count(manifold); i++) {
      const point = manifolds.point(manifold, i);
      const a = manifolds.material(manifold, point, 0);
      const b = manifolds.material(manifold, point, 1);
      heap[point + POINT.friction] = friction[a][b];
      // A point that bears load would shiver if it bounced.
      const isLoaded = heap[point + POINT.impulse] > 0;
      heap[point + POINT.restitution] =
        isLoaded || !bounces ? 0 : Math.min(materials[a].restitution, materials[b].restitution);
    }
  }
}

/** Gives each point friction axes that follow from its normal alone, so that the last substep's friction is a valid warm start. */
export function setFrictionAxes(manifolds: Manifolds): void {
  const { heap } = manifolds;
  for (const manifold of manifolds.fresh) {
    for (let i = 0; i < manifolds.count(manifold); i++) {
      const point = manifolds.point(manifold, i);
      const nx = heap[point + POINT.normalOnB];
      const ny = heap[point + POINT.normalOnB + 1];
      const nz = heap[point + POINT.normalOnB + 2];
      // Any rule jumps somewhere. This one does at a slope of 43°, which no regular structure has, whereas 45° would
      // fall on the joints of an arch.
      const isSteep = Math.abs(nz) > 0.7312;
      const unit = 1 / Math.sqrt(ny * ny + (isSteep ? nz * nz : nx * nx));
      const ux = (heap[point + POINT.direction1] = isSteep ? 0 : -ny * unit);
      const uy = (heap[point + POINT.direction1 + 1] = (isSteep ? -nz : nx) * unit);
      const uz = (heap[point + POINT.direction1 + 2] = isSteep ? ny * unit : 0);
      heap[point + POINT.direction2] = ny * uz - nz * uy;
      heap[point + POINT.direction2 + 1] = nz * ux - nx * uz;
      heap[point + POINT.direction2 + 2] = nx * uy - ny * ux;
      manifolds.keepDirections(point);
    }
  }
}

/** Of the thinner block: the least and the most distance within which two points are taken for one. */
const MERGING = { least: 2e-3, most: 0.02 };
/** A point must be known again after this many substeps' travel. */
const SUBSTEPS_OF_TRAVEL = 4;

/**
 * Bullet takes a new point for an old one near it, and so makes one of the two sides of a narrow strip, such as a toe
 * that reaches just past a joint. The block then rocks on the wrong edge. So where a pair has no more than an edge's
 * two points, this narrows that distance to what the pair's speed needs.
 */
export function keepNearPointsApart(manifolds: Manifolds, lengths: BodyLengths, substep: number): void {
  const { heap } = manifolds;
  for (const list of [manifolds.fresh, manifolds.empty]) {
    for (const manifold of list) {
      const thickness = Math.min(
        lengths.thickness(manifolds.id(manifold, 0)),
        lengths.thickness(manifolds.id(manifold, 1)),
      );
      const at = manifold + MANIFOLD.threshold;
      const most = MERGING.most * thickness;
      const isEdge = manifolds.count(manifold) <= 2;
      if (!isEdge && heap[at] >= most) continue;
      const needed = Math.min(
        most,
        MERGING.least * thickness + SUBSTEPS_OF_TRAVEL * substep * manifolds.topSpeed(manifold),
      );
      heap[at] = isEdge ? needed : Math.max(heap[at], needed);
    }
  }
}

/**
 * Keeps from the solver the open points that bear no load and cannot close within a substep, such as the far corners of
 * a face that rocks. `leastSpeed` allows for what the solver itself may add.
 */
export function leaveOutOpenPoints(manifolds: Manifolds, leastSpeed: number, substep: number): void {
  const { heap } = manifolds;
  for (const manifold of manifolds.all) {
    let within = SUBSTEPS_OF_TRAVEL * substep * leastSpeed;
    for (let i = 0; i < manifolds.count(manifold); i++) {
      const point = manifolds.point(manifold, i);
      const gap = heap[point + POINT.distance];
      if (gap <= within) continue;
      const closing = leastSpeed + Math.max(0, manifolds.closingSpeed(manifold, point));
      if (heap[point + POINT.impulse] > 0 || gap <= SUBSTEPS_OF_TRAVEL * substep * closing) within = gap;
    }
    heap[manifold + MANIFOLD.solvedWithin] = within;
  }
}
