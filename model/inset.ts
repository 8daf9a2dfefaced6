import { convexHull } from './hull.js';
import { clipByPlane } from './polygon.js';
import { cornersOf, type Face, type Polyhedron } from './polyhedron.js';
import { addScaled, cross, dot, normalize, subtract, type Vec3 } from './vector.js';

/** A solid with every face moved inward, or undefined if nothing is left of it. */
export function insetSolid(solid: Polyhedron, by: number): Polyhedron | undefined {
  if (by === 0) return solid;
  const corners = solid.faces.flatMap((face) =>
    solid.faces.reduce(
      (kept, other) => (other === face ? kept : clipByPlane(kept, other.normal, other.offset - by)),
      cornersOf(solid, face).map((corner) => addScaled(corner, face.normal, -by)),
    ),
  );
  return convexHull(corners);
}

/** A face's corners with its rim cut away in its own plane. A face too narrow for that stays whole. */
export function trimFace(solid: Polyhedron, face: Face, by: number): Vec3[] {
  const corners = cornersOf(solid, face);
  if (by === 0) return corners;
  const trimmed = corners.reduce((kept, from, i) => {
    const outward = normalize(cross(subtract(corners[(i + 1) % corners.length], from), face.normal));
    return clipByPlane(kept, outward, dot(outward, from) - by);
  }, corners);
  return trimmed.length >= 3 ? trimmed : corners;
}
