import { convexHull } from '../../model/hull.js';
import { cornersOf, type Polyhedron } from '../../model/polyhedron.js';
import { addScaled, dot, mean } from '../../model/vector.js';

const MOST_CORNERS = 4;
const FLATTENING_PASSES = 30;

/**
 * The solids that Rapier needs to collide one solid properly. It rests a hull on the first four corners of a face only,
 * so an octagonal drum would topple on the level. Each larger face therefore gets pyramids that cover it in strips of
 * four corners, with their tips inside the solid.
 */
export function withQuadFaces(rough: Polyhedron): Polyhedron[] {
  const solid = flattened(rough);
  const middle = mean(solid.vertices);
  const strips = solid.faces
    .filter(({ corners }) => corners.length > MOST_CORNERS)
    .flatMap((face) => {
      const corners = cornersOf(solid, face);
      return Array.from({ length: (corners.length - 1) >> 1 }, (_, i) => [
        corners[i],
        corners[i + 1],
        corners.at(-2 - i)!,
        corners.at(-1 - i)!,
      ]);
    });
  return [solid, ...strips.flatMap((strip) => convexHull([...strip, middle]) ?? [])];
}

/** Rapier takes a face that rounded coordinates have warped for two triangles, and the block wobbles on one. */
function flattened({ vertices, faces }: Polyhedron): Polyhedron {
  const moved = [...vertices];
  for (let pass = 0; pass < FLATTENING_PASSES; pass++) {
    for (const { corners, normal, offset } of faces.filter((face) => face.corners.length > 3)) {
      for (const i of corners) moved[i] = addScaled(moved[i], normal, offset - dot(normal, moved[i]));
    }
  }
  return { vertices: moved, faces };
}
