import { convexHull } from './hull.js';
import { clipByPlane } from './polygon.js';
import { cornersOf, type Polyhedron } from './polyhedron.js';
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

/** A convex polygon with its rim cut away. One too narrow for that stays whole. */
export function trimPolygon(corners: readonly Vec3[], normal: Vec3, by: number): readonly Vec3[] {
  if (by === 0) return corners;
  const trimmed = corners.reduce((kept, from, i) => {
    const outward = normalize(cross(subtract(corners[(i + 1) % corners.length], from), normal));
    return clipByPlane(kept, outward, dot(outward, from) - by);
  }, corners);
  return trimmed.length >= 3 ? trimmed : corners;
}
