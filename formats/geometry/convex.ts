import { boundsOf, grow, sizeOf } from '../../geometry/bounds.js';
import { convexHull, hullTriangles } from '../../geometry/hull.js';
import { volumeWithin } from '../../geometry/mass.js';
import { areaVector, clipByPlane } from '../../geometry/polygon.js';
import { box, cornersOf, span, type Polyhedron } from '../../geometry/polyhedron.js';
import { add, addScaled, dot, length, mean, scale, subtract, tangents, type Vec3 } from '../../geometry/vector.js';

/** Behind it is where normal · point ≤ offset. */
export interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

/** A convex solid as its faces, in which form it can be cut again and again without loss. */
export type Cell = readonly (readonly Vec3[])[];

export const heightOver = ({ normal, offset }: Plane, point: Vec3): number => dot(normal, point) - offset;
export const reversed = ({ normal, offset }: Plane): Plane => ({ normal: scale(normal, -1), offset: -offset });
export const volumeOf = (solid: Polyhedron): number =>
  volumeWithin(
    solid.faces.map((face) => cornersOf(solid, face)),
    solid.vertices[0],
  );

/** Of the part of a solid that is behind a plane. */
export function volumeBehind(solid: Polyhedron, plane: Plane): number {
  const faces = solid.faces.map((face) => clipByPlane(cornersOf(solid, face), plane.normal, plane.offset));
  return volumeWithin(faces, addScaled(solid.vertices[0], plane.normal, -heightOver(plane, solid.vertices[0])));
}

/** Exact, where `convexHull` takes faces that are nearly flat as flat. */
export function hullVolume(points: readonly Vec3[]): number {
  const diagonal = length(sizeOf(boundsOf(points)));
  const local = points.map((point) => scale(subtract(point, points[0]), 1 / diagonal));
  const faces = hullTriangles(local);
  const cones = faces.map((face) => dot(local[face[0]], areaVector(face.map((i) => local[i]))) / 3);
  return diagonal ** 3 * cones.reduce((sum, cone) => sum + cone, 0);
}

/** In rising order of a measure, which is taken once of each. */
function sortedBy<Item>(items: readonly Item[], measure: (item: Item) => number): Item[] {
  const measured = items.map((item) => ({ item, value: measure(item) }));
  return measured.sort((a, b) => a.value - b.value).map(({ item }) => item);
}

/** The `count` items whose outlines have the largest areas. */
export function largestOf<Item>(
  items: readonly Item[],
  count: number,
  outline: (item: Item) => readonly Vec3[],
): Item[] {
  return sortedBy(items, (item) => -length(areaVector(outline(item)))).slice(0, count);
}

/** A solid's least width across its largest faces. */
export function widthOf(solid: Polyhedron): number {
  const largest = largestOf(solid.faces, 40, (face) => cornersOf(solid, face));
  return Math.min(...largest.map(({ normal }) => span(solid, normal).reduce((from, to) => to - from)));
}

/** A box about some points, with room to spare. */
export function cellAround(points: readonly Vec3[], room: number): Cell {
  const bounds = grow(boundsOf(points), room);
  const [solid, centre] = [box(sizeOf(bounds)), mean([bounds.min, bounds.max])];
  return solid.faces.map((face) => cornersOf(solid, face).map((corner) => add(corner, centre)));
}

export function clipCell(cell: Cell, plane: Plane): Cell {
  if (cell.every((face) => face.every((corner) => heightOver(plane, corner) <= 0))) return cell;
  const faces = cell.map((face) => clipByPlane(face, plane.normal, plane.offset));
  const rim: Vec3[] = [];
  faces.forEach((face, i) => {
    for (const corner of face) if (!cell[i].includes(corner) || heightOver(plane, corner) === 0) rim.push(corner);
  });
  if (rim.length < 3) return faces.filter((face) => face.length >= 3);
  const [centre, [u, v]] = [mean(rim), tangents(plane.normal)];
  const angle = (point: Vec3): number => Math.atan2(dot(subtract(point, centre), v), dot(subtract(point, centre), u));
  const cap = sortedBy(distinct(rim, 1e-9), angle);
  return [...faces, cap].filter((face) => face.length >= 3);
}

/** One of each group of points that lie within a share of the diagonal of each other. */
function distinct(points: readonly Vec3[], share: number): Vec3[] {
  const bounds = boundsOf(points);
  const reach = share * length(sizeOf(bounds));
  // Along a slanted direction, few points are level with each other.
  const along = (point: Vec3): number => 0.36 * point[0] + 0.48 * point[1] + 0.8 * point[2];
  const kept: Vec3[] = [];
  for (const point of sortedBy([...new Set(points)], along)) {
    let i = kept.length - 1;
    const isLevel = (): boolean => i >= 0 && along(point) - along(kept[i]) <= reach;
    while (isLevel() && length(subtract(point, kept[i])) > reach) i--;
    if (!isLevel()) kept.push(point);
  }
  return kept;
}

/** Cutting leaves corners that are doubled, or nearly so. */
export const hullOfCut = (points: readonly Vec3[]): Polyhedron | undefined => convexHull(distinct(points, 1e-5));

/** Where four faces nearly meet, cutting leaves an edge too short for the engines' single precision. */
export const withoutShortEdges = (solid: Polyhedron): Polyhedron => convexHull(distinct(solid.vertices, 1e-3)) ?? solid;

export function clipSolid(solid: Polyhedron, { normal, offset }: Plane): Polyhedron | undefined {
  if (span(solid, normal)[1] <= offset) return solid;
  return hullOfCut(solid.faces.flatMap((face) => clipByPlane(cornersOf(solid, face), normal, offset)));
}
