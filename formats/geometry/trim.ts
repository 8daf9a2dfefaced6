import { edgeDirections, overlapDepth, span, type Polyhedron } from '../../model/polyhedron.js';
import { cross, dot, mean, normalize, scale, UP, type Vec3 } from '../../model/vector.js';
import { clipSolid, reversed, volumeOf, type Plane } from './convex.js';
import { EXACT, type Tolerance } from './dress.js';
import { isUpright, meetingsOf } from './faces.js';
import { neighboursOf, type Part, type Solid } from './solids.js';

/** Cuts away the overlaps that are slight, or due to a hull alone. Returns their depths, m. */
export function trimOverlaps(solids: readonly Solid[], tolerance: Tolerance): number[] {
  const depths: number[] = [];
  for (const {
    parts: [a, b],
    thickness,
  } of neighboursOf(solids)) {
    const depth = overlapDepth(a.hull, b.hull, 10 * EXACT * thickness);
    if (depth === 0 || depth > tolerance(thickness) + (a.piece?.hollow ?? 0) + (b.piece?.hollow ?? 0)) continue;
    const normal = partingDirection(a.hull, b.hull);
    const [from, to] = [span(b.hull, normal)[0], span(a.hull, normal)[1]];
    // The cut that takes least: a brick that sinks into a slab is cut, and not the whole top of the slab.
    const cuts = [(from + to) / 2, from, to].flatMap((offset) => {
      const [first, second] = [clipSolid(a.hull, { normal, offset }), clipSolid(b.hull, reversed({ normal, offset }))];
      return first && second ? { first, second, left: volumeOf(first) + volumeOf(second) } : [];
    });
    if (cuts.length === 0) continue;
    const best = cuts.reduce((most, cut) => (cut.left > most.left * (1 + 1e-9) ? cut : most));
    [a.hull, b.hull] = [best.first, best.second];
    depths.push(depth);
  }
  return depths;
}

/** Cuts off the corners that dip a little below z = 0. Returns their depths, m. */
export function trimAtGround(solids: readonly Solid[], tolerance: Tolerance): number[] {
  const lowest = ({ parts }: Solid): number => Math.min(...parts.map(({ hull }) => span(hull, UP)[0]));
  const free = solids.filter(({ fixed }) => !fixed);
  if (free.some((solid) => -lowest(solid) > tolerance(solid.thickness))) return [];
  return free.flatMap((solid) => {
    const depth = -lowest(solid);
    if (depth <= EXACT * solid.thickness) return [];
    for (const part of solid.parts) cut(part, reversed({ normal: UP, offset: 0 }));
    return depth;
  });
}

/** Opens the upright joints to `gap` m, taking half from each block. Returns how many it opened. */
export function openHeadJoints(solids: readonly Solid[], gap: number): number {
  const cuts = neighboursOf(solids, () => gap).flatMap((pair) =>
    meetingsOf(pair, gap + 0.01 * pair.thickness)
      .filter(({ faces, gaps }) => isUpright(faces[0]) && gaps[0] < gap * (1 - 1e-6))
      .map(({ faces: [{ normal, offset }], shared }) => ({
        parts: pair.parts,
        normal,
        middle: (offset + dot(normal, mean(shared))) / 2,
      })),
  );
  for (const { parts, normal, middle } of cuts) {
    cut(parts[0], { normal, offset: middle - gap / 2 });
    cut(parts[1], reversed({ normal, offset: middle + gap / 2 }));
  }
  return cuts.length;
}

function cut(part: Part, plane: Plane): void {
  part.hull = clipSolid(part.hull, plane) ?? part.hull;
}

/** From the first solid to the second, along which they overlap least. */
function partingDirection(a: Polyhedron, b: Polyhedron): Vec3 {
  const others = edgeDirections(b);
  const across = edgeDirections(a).flatMap((edge) => others.map((other) => normalize(cross(edge, other))));
  let [best, least] = [UP, Infinity];
  for (const axis of [...[...a.faces, ...b.faces].map(({ normal }) => normal), ...across]) {
    const [[aFrom, aTo], [bFrom, bTo]] = [span(a, axis), span(b, axis)];
    const depth = Math.min(aTo - bFrom, bTo - aFrom);
    if (depth > -Infinity && depth < least * (1 - 1e-6))
      [best, least] = [depth === aTo - bFrom ? axis : scale(axis, -1), depth];
  }
  return best;
}
