import { boundsOf, sizeOf } from './bounds.js';
import { length, type Vec3 } from './vector.js';

/** Of the diagonal. Each point is moved by up to this, so that no four lie in one plane. */
const JOGGLE = 1e-7;
/** A hull has fewer than two, and rounding may add some. */
const FACES_PER_POINT = 8;

/**
 * The volume of the hull of some points, to a millionth of the cube of their diagonal. For some tens of points it takes
 * a tenth of the time of making the hull, and so serves to choose among many. The time grows with the square of their number.
 */
export function roughHullVolume(points: readonly Vec3[]): number {
  if (points.length < 4) return 0;
  const places = joggled(points);
  const { corners, areas, rim } = roomFor(points.length);
  let end = 0;
  function addFace(a: number, b: number, c: number): void {
    const ux = places[b] - places[a];
    const uy = places[b + 1] - places[a + 1];
    const uz = places[b + 2] - places[a + 2];
    const vx = places[c] - places[a];
    const vy = places[c + 1] - places[a + 1];
    const vz = places[c + 2] - places[a + 2];
    corners[end] = a;
    areas[end++] = uy * vz - uz * vy;
    corners[end] = b;
    areas[end++] = uz * vx - ux * vz;
    corners[end] = c;
    areas[end++] = ux * vy - uy * vx;
  }
  addFace(0, 3, 6);
  addFace(6, 3, 0);

  // Each point adds the cones on the faces that it sees, and takes their place with a fan on their rim.
  let sixTimes = 0;
  for (let apex = 9; apex < places.length; apex += 3) {
    const x = places[apex];
    const y = places[apex + 1];
    const z = places[apex + 2];
    let rimEnd = 0;
    for (let at = end - 3; at >= 0; at -= 3) {
      const from = corners[at];
      const cone =
        areas[at] * (x - places[from]) +
        areas[at + 1] * (y - places[from + 1]) +
        areas[at + 2] * (z - places[from + 2]);
      if (!(cone > 0)) continue;
      sixTimes += cone;
      for (let k = 0; k < 3; k++) rimEnd = addToRim(rim, rimEnd, corners[at + k], corners[at + ((k + 1) % 3)]);
      end -= 3;
      for (let k = 0; k < 3; k++) {
        corners[at + k] = corners[end + k];
        areas[at + k] = areas[end + k];
      }
    }
    for (let i = 0; i < rimEnd && end < corners.length; i += 2) if (rim[i] >= 0) addFace(rim[i], rim[i + 1], apex);
  }
  return sixTimes / 6;
}

/** Three numbers a face: its corners, and twice its area as a vector. The rim has two corners for each edge. */
let room = { corners: new Int32Array(0), areas: new Float64Array(0), rim: new Int32Array(0) };

/** It is kept from call to call, since making it would take longer than using it. */
function roomFor(points: number): typeof room {
  const size = 3 * FACES_PER_POINT * points;
  if (room.corners.length < size)
    room = { corners: new Int32Array(size), areas: new Float64Array(size), rim: new Int32Array(2 * size) };
  return room;
}

/** An edge that two seen faces share is no part of the rim. Returns the rim's new end. */
function addToRim(rim: Int32Array, end: number, from: number, to: number): number {
  for (let i = 0; i < end; i += 2) {
    if (rim[i] !== to || rim[i + 1] !== from) continue;
    rim[i] = -1;
    return end;
  }
  rim[end] = from;
  rim[end + 1] = to;
  return end + 2;
}

function joggled(points: readonly Vec3[]): number[] {
  const most = JOGGLE * length(sizeOf(boundsOf(points)));
  const places: number[] = [];
  let seed = 1;
  for (const point of points) {
    for (let k = 0; k < 3; k++) {
      seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
      places.push(point[k] - points[0][k] + (most * seed) / 2 ** 31);
    }
  }
  return places;
}
