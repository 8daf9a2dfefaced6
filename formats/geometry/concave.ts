import { roughHullVolume } from '../../geometry/hull-volume.js';
import { areaVector, clipByPlane, normalOf } from '../../geometry/polygon.js';
import { cornersOf, type Polyhedron } from '../../geometry/polyhedron.js';
import {
  add,
  addScaled,
  cross,
  dot,
  length,
  mean,
  normalize,
  scale,
  subtract,
  type Vec3,
} from '../../geometry/vector.js';
import {
  cellAround,
  clipCell,
  heightOver,
  hullOfCut,
  largestOf,
  reversed,
  volumeOf,
  widthOf,
  type Cell,
  type Plane,
} from './convex.js';
import type { Mesh } from './mesh.js';

/** What a convex cell holds of a concave solid. */
export interface Piece {
  readonly hull: Polyhedron;
  /** How far its surface lies inside its hull, m. */
  readonly hollow: number;
  readonly whole: readonly Triangle[];
  readonly surface: readonly (readonly Vec3[])[];
  readonly cell: Cell;
}

export function wholePiece(mesh: Mesh, hull: Polyhedron): Piece {
  const whole = trianglesOf(mesh);
  return { hull, whole, surface: whole, cell: cellAround(hull.vertices, widthOf(hull)), hollow: hollowOf(whole, hull) };
}

/** It stops at the first face that leaves no more than `enough`. */
export function depthIn({ faces }: Polyhedron, point: Vec3, enough = -Infinity): number {
  let least = Infinity;
  for (let i = 0; i < faces.length && least > enough; i++) least = Math.min(least, -heightOver(faces[i], point));
  return least;
}

const edgesOf = (polygon: readonly Vec3[]): [Vec3, Vec3][] => polygon.map((corner, i) => [polygon.at(i - 1)!, corner]);

/** A scanned stone has many thousands of faces. The largest show its flat sides, and a sample of the rest its curves. */
const MOST_PROBED = 400;

function probedOf(surface: Piece['surface']): Piece['surface'] {
  if (surface.length <= MOST_PROBED) return surface;
  const stride = Math.ceil(surface.length / (MOST_PROBED / 2));
  return [...largestOf(surface, MOST_PROBED / 2, (polygon) => polygon), ...surface.filter((_, i) => i % stride === 0)];
}

function hollowOf(surface: Piece['surface'], hull: Polyhedron): number {
  let deepest = 0;
  const probe = (point: Vec3): void => void (deepest = Math.max(deepest, depthIn(hull, point, deepest)));
  for (const polygon of probedOf(surface)) {
    probe(mean(polygon));
    polygon.forEach((corner, i) => {
      probe(corner);
      probe(scale(add(polygon[(i + 1) % polygon.length], corner), 1 / 2));
    });
  }
  return deepest;
}

/** A part thinner than this share of its piece troubles the engines, so it is the last choice. */
const THIN = 0.15;
/** Of a piece's volume. Between cuts that differ by less, the first is taken. */
const ALIKE = 1e-4;

/** The two pieces, from a cut through a hollow, whose hulls are smallest. Surface within `slack` m of a cut is not cut. */
export function splitPiece(piece: Piece, slack: number): Piece[] | undefined {
  const [width, volume] = [widthOf(piece.hull), volumeOf(piece.hull)];
  // They are found again for the few cuts that are tried, which costs less than keeping those of all.
  const sidesOf = (plane: Plane): ReturnType<typeof behind>[] =>
    [plane, reversed(plane)].map((side) => behind(piece, side, slack));
  const cuts = cuttingPlanes(piece).flatMap((plane) => {
    const heights = piece.hull.vertices.map((vertex) => heightOver(plane, vertex));
    if (!heights.some((height) => height > 3 * slack) || !heights.some((height) => height < -3 * slack)) return [];
    const share = sidesOf(plane).reduce((sum, { corners }) => sum + roughHullVolume(corners), 0) / volume;
    return { plane, roughCost: volume * ALIKE * Math.round(share / ALIKE) };
  });
  let [best, least]: [Omit<Piece, 'hollow'>[] | undefined, number] = [undefined, Infinity];
  // A hull costs far more than its volume, so only those are made that may be the smallest.
  for (const { plane, roughCost } of cuts.sort((a, b) => a.roughCost - b.roughCost)) {
    if (roughCost >= least - ALIKE * volume) break;
    const halves = sidesOf(plane).flatMap(({ corners, ...side }) => {
      const hull = hullOfCut(corners);
      return hull ? { ...side, whole: piece.whole, hull } : [];
    });
    if (halves.length < 2) continue;
    const penalty = (hull: Polyhedron): number => (widthOf(hull) < THIN * width ? 0.05 * volume : 0);
    const cost = halves.reduce((sum, { hull }) => sum + volumeOf(hull) + penalty(hull), 0);
    if (cost < least - ALIKE * volume) [best, least] = [halves, cost];
  }
  return best?.map((half) => ({ ...half, hollow: hollowOf(half.surface, half.hull) }));
}

/** What is behind a plane, and the corners of its hull. */
function behind(piece: Piece, plane: Plane, slack: number): Pick<Piece, 'surface' | 'cell'> & { corners: Vec3[] } {
  const surface: (readonly Vec3[])[] = [];
  const corners = new Set<Vec3>();
  for (const polygon of piece.surface) {
    let reachesBack = false;
    let reachesFront = false;
    for (const corner of polygon) {
      const height = heightOver(plane, corner);
      reachesBack ||= height < -slack;
      reachesFront ||= height > slack;
    }
    // A face that lies in the cut belongs to the side that it bounds.
    if (!reachesBack && (reachesFront || !(dot(areaVector(polygon), plane.normal) > 0))) continue;
    surface.push(reachesFront ? clipByPlane(polygon, plane.normal, plane.offset) : polygon);
    for (const corner of surface[surface.length - 1]) corners.add(corner);
  }
  const cell = clipCell(piece.cell, plane);
  const ofCell = cornersIn(cell);
  const centre = mean(ofCell);
  // The faces about a corner that is only just outside the solid were not cut, so that corner has to stand for them.
  for (const corner of ofCell) {
    if (depthIn(piece.hull, corner, -5 * slack) <= -5 * slack) continue;
    const inward = addScaled(corner, normalize(subtract(centre, corner)), 3 * slack);
    const buried = [corner, inward].find(
      (point) => depthIn(piece.hull, point, -slack) > -slack && encloses(piece.whole, point),
    );
    if (buried) corners.add(buried);
  }
  return { surface, cell, corners: [...corners] };
}

/** Each once. */
function cornersIn(polygons: Cell): Vec3[] {
  const corners = new Set<Vec3>();
  for (const polygon of polygons) for (const corner of polygon) corners.add(corner);
  return [...corners];
}

const VALLEYS_TRIED = 2;
/** Each plane that is tried costs two hulls, so a piece with many faces gets fewer. */
const FACES_TIMES_PLANES = 6000;

/** Planes through the deepest valleys: halving the angle, along either side, and through the edges that lead on. */
function cuttingPlanes({ surface, hull }: Piece): Plane[] {
  const names = new Map(cornersIn(surface).map((corner) => [corner, corner.join()]));
  const ranks = new Map([...names.values()].sort().map((name, rank) => [name, rank]));
  const key = (from: Vec3, to: Vec3): number => ranks.get(names.get(from)!)! * names.size + ranks.get(names.get(to)!)!;
  const owners = new Map<number, readonly Vec3[]>();
  for (const polygon of surface) for (const [from, to] of edgesOf(polygon)) owners.set(key(from, to), polygon);
  const probed = probedOf(surface);
  const valleys = probed.flatMap((polygon) =>
    edgesOf(polygon).flatMap(([from, to]) => {
      const other = owners.get(key(to, from));
      if (!other || key(from, to) < key(to, from)) return [];
      const sides = [normalOf(polygon), normalOf(other)];
      const fold = -dot(cross(sides[0], sides[1]), subtract(to, from));
      return fold > 0 ? { from, to, sides, weight: fold * depthIn(hull, mean([from, to])) } : [];
    }),
  );
  const through = (point: Vec3, normal: Vec3): Plane => ({ normal, offset: dot(normal, point) });
  const edges = surface.flatMap(edgesOf);
  const planes = valleys
    .sort((a, b) => b.weight - a.weight)
    .slice(0, VALLEYS_TRIED)
    .flatMap(({ from, to, sides }) => {
      const leading = edges.filter(([start, end]) => (start === from || start === to) && end !== from && end !== to);
      const directions = [add(sides[0], sides[1]), ...leading.map(([, end]) => subtract(end, from))];
      const normals = directions.map((direction) => normalize(cross(subtract(to, from), direction)));
      return [normals[0], ...sides, ...normals.slice(1)].map((normal) => through(from, normal));
    });
  // A surface whose faces do not share their edges has no valleys, and a piece in two lumps may have none.
  const deepest = probed
    .map((polygon) => ({ polygon, depth: depthIn(hull, mean(polygon)) }))
    .reduce((a, b) => (b.depth > a.depth ? b : a));
  planes.push(through(deepest.polygon[0], normalOf(deepest.polygon)));
  if (surface.length > FEW_FACES) planes.unshift(...acrossCurve(hull, probed, deepest.depth));
  const gap = (a: Plane, b: Plane): number => Math.abs(a.offset - dot(a.normal, b.normal) * b.offset);
  const isSame = (a: Plane, b: Plane): boolean =>
    Math.abs(dot(a.normal, b.normal)) > 1 - 1e-6 && gap(a, b) < 1e-3 * deepest.depth;
  return planes
    .filter((plane, i) => Number.isFinite(plane.offset) && !planes.slice(0, i).some((other) => isSame(plane, other)))
    .slice(0, Math.max(4, FACES_TIMES_PLANES / surface.length));
}

/** With more faces than this a hollow is a curve, which has no one valley to cut along. */
const FEW_FACES = 24;

/** Planes that halve a curved hollow: parallel to the hull's largest faces, and through the corner nearest its middle. */
function acrossCurve(hull: Polyhedron, surface: Piece['surface'], depth: number): Plane[] {
  const corners = surface.filter((polygon) => depthIn(hull, mean(polygon)) > depth / 2).flat();
  if (corners.length === 0) return [];
  const middle = mean(corners);
  return largestOf(hull.faces, 6, (face) => cornersOf(hull, face)).flatMap(({ normal }) => {
    const [aim, heights] = [dot(normal, middle), corners.map((corner) => dot(normal, corner))];
    return { normal, offset: heights.reduce((a, b) => (Math.abs(b - aim) < Math.abs(a - aim) ? b : a)) };
  });
}

export type Triangle = readonly [Vec3, Vec3, Vec3];

/** A warped face becomes a fan about its middle, so that two blocks that share it agree on its shape. */
function trianglesOf({ vertices, faces }: Mesh): Triangle[] {
  const triangles = faces.flatMap((face): Triangle[] => {
    const corners = face.map((i) => vertices[i]);
    if (corners.length === 3) return [[corners[0], corners[1], corners[2]]];
    const [area, middle] = [areaVector(corners), mean(corners)];
    const fan = corners.map((corner, i): Triangle => [middle, corners.at(i - 1)!, corner]);
    return fan.every((triangle) => dot(areaVector(triangle), area) >= 0) ? fan : ears(corners, area);
  });
  // Three corners in a line make a triangle whose normal is noise.
  const isSliver = ([a, b, c]: Triangle): boolean =>
    length(areaVector([a, b, c])) <= 1e-9 * (length(subtract(b, a)) + length(subtract(c, a))) ** 2;
  return triangles.filter((triangle) => !isSliver(triangle));
}

/** Ear clipping takes the cube of the corners at worst, and no block's face has this many. */
const MOST_CORNERS = 500;

function ears(outline: Vec3[], up: Vec3): Triangle[] {
  const [corners, triangles]: [Vec3[], Triangle[]] = [[...outline], []];
  const turn = (a: Vec3, b: Vec3, c: Vec3): number => dot(cross(subtract(b, a), subtract(c, a)), up);
  // A corner that lies on an ear's edge must count as inside it, whichever way it is rounded.
  const noise = 1e-9 * dot(up, up);
  const earAt = (i: number): Triangle => [corners.at(i - 1)!, corners[i], corners[(i + 1) % corners.length]];
  const isEar = ([a, b, c]: Triangle): boolean =>
    turn(a, b, c) > noise &&
    !corners.some(
      (p) =>
        p !== a && p !== b && p !== c && turn(a, b, p) >= -noise && turn(b, c, p) >= -noise && turn(c, a, p) >= -noise,
    );
  while (corners.length >= 3) {
    const at = outline.length > MOST_CORNERS ? -1 : corners.findIndex((_, i) => isEar(earAt(i)));
    triangles.push(earAt(at < 0 ? corners.length - 1 : at));
    corners.splice(at, 1);
  }
  return triangles;
}

/** By the solid angle that a closed surface fills, as seen from the point. */
function encloses(surface: readonly Triangle[], point: Vec3): boolean {
  let angle = 0;
  for (const triangle of surface) {
    const a = subtract(triangle[0], point);
    const b = subtract(triangle[1], point);
    const c = subtract(triangle[2], point);
    const [toA, toB, toC] = [Math.sqrt(dot(a, a)), Math.sqrt(dot(b, b)), Math.sqrt(dot(c, c))];
    angle += 2 * Math.atan2(dot(a, cross(b, c)), toA * toB * toC + dot(a, b) * toC + dot(b, c) * toA + dot(c, a) * toB);
  }
  return angle > 3 * Math.PI;
}
