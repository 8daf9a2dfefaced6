// Takes the contacts that Rapier has set up for a step, and gives it their impulses back.
import { choose, f32x4, i32, local, type Code, type WasmFunction } from '../../../wasm/binary.js';
import { floatOf, header, integerOf, itemOf, rapiersItemOf, recordOf } from './header.js';
import {
  combination,
  cross,
  difference,
  dot,
  inverse,
  LANES,
  loadAll,
  minus,
  ONE,
  plus,
  Routine,
  sum,
  times,
  units,
  ZERO,
  type Vector,
} from './lanes.js';
import { CHUNK, GEOMETRY, HEADER, MOBILITY, NORMAL, PAIR, PAIR_STRIDE, POINT, POSE, TANGENTS } from './layout.js';
import { ACROSS, IN_PLANE, OPENING, Pair, picked, SIDES, SLIPPING, spread, wrenchOf } from './pair.js';

const { any, greater, load, or, select, sqrt } = f32x4;

/** The addresses of a chunk's records in Rapier, or of those of one of its points. */
interface Source {
  readonly normal: Code;
  readonly tangents: Code;
  readonly geometry: Code;
}

/** A routine whose second argument is the number of chunks. */
function overChunks(write: (routine: Routine, pair: Pair, chunk: Code, source: Source) => void): WasmFunction {
  const routine = new Routine(2);
  routine.count(i32.of(0), local(1), 1, (index) => {
    const chunk = routine.integer(itemOf('chunks', CHUNK.size, index));
    write(routine, new Pair(routine, routine.integer(itemOf('pairs', PAIR_STRIDE, index))), chunk, {
      normal: routine.integer(i32.add(chunk, i32.of(NORMAL.first))),
      tangents: routine.integer(i32.add(chunk, i32.of(TANGENTS.first))),
      geometry: routine.integer(itemOf('geometry', GEOMETRY.size, index)),
    });
  });
  return routine.end();
}

/** The source moves on with the point. */
function overPoints(routine: Routine, pair: Pair, source: Source, body: (point: Code) => void): void {
  const sizes = { normal: NORMAL.size, tangents: TANGENTS.size, geometry: GEOMETRY.pointSize };
  pair.overPoints((point) => {
    body(point);
    for (const name of ['normal', 'tangents', 'geometry'] as const)
      routine.set(source[name], i32.add(source[name], i32.of(sizes[name])));
  });
}

/** A body's arm to a point, on the pair's axes. Rapier keeps only its products with them. */
function armOf({ normal, tangents }: Source, axes: readonly Vector[], side: number): Vector {
  const ofNormal = loadAll(normal, NORMAL.levers[side], 3);
  const ofTangent = loadAll(tangents, TANGENTS.levers[side], 3);
  const arm = [minus(ZERO, dot(ofNormal, axes[1])), dot(ofNormal, axes[0]), dot(ofTangent, axes[1])];
  return side === 0 ? arm : difference([ZERO, ZERO, ZERO], arm);
}

/**
 * Rapier changes a point's friction by K⁻¹v, for a slip v and the 2 × 2 matrix K of its inverse masses, and then cuts it
 * back to the cone. A sliding point so ends with its friction against K⁻¹v and not against v, which is up to 15 % weak
 * at a block's corner; and where a lock leaves K no inverse, it has none. With K's larger eigenvalue in place of K, the
 * same passes converge on Coulomb's law.
 */
function slipMass(routine: Routine, { tangents }: Source, opposeSlip: boolean): Vector {
  const [k11, k22, twiceK12] = routine.keepAll(loadAll(tangents, TANGENTS.inverseMasses, 3));
  const half = (value: Code): Code => times(f32x4.of(0.5), value);
  if (opposeSlip) {
    const unevenness = routine.keepAll([minus(k11, k22), twiceK12]);
    return [inverse(routine.keep(half(plus(k11, k22, sqrt(dot(unevenness, unevenness))))))];
  }
  const k12 = routine.keep(half(twiceK12));
  const perDeterminant = routine.keep(inverse(routine.keep(minus(times(k11, k22), times(k12, k12)))));
  return [k22, k11, minus(ZERO, k12)].map((value) => times(value, perDeterminant));
}

/** Notes the pair's bodies and what follows from them, and returns their poses. */
function takeSides(routine: Routine, pair: Pair, chunk: Code): { rotation: Vector; position: Vector }[] {
  const poses = SIDES.map((side) => {
    const addresses = [0, 1, 2, 3].map((lane) => {
      const slot = 4 * (LANES * side + lane);
      const body = routine.integer(i32.load(chunk, CHUNK.bodies + slot));
      const moves = routine.integer(i32.below(body, integerOf('bodyCount')));
      routine.do(i32.store(pair.at, PAIR.bodies + slot, recordOf(choose(moves, body, i32.of(-1)))));
      return routine.integer(choose(moves, rapiersItemOf('poses', body), i32.add(header, i32.of(HEADER.restPose))));
    });
    const pose = routine.gather(addresses, POSE.rotation, 13);
    const mobility = [...loadAll(chunk, CHUNK.inverseMasses[side], 3), ...pose.slice(POSE.inverseInertia / 4)];
    routine.storeAll(pair.at, PAIR.mobility + MOBILITY * side, mobility);
    return { rotation: pose.slice(0, 4), position: pose.slice(4, 7) };
  });
  const [first, second] = loadAll(chunk, CHUNK.bodies, 2);
  const isOnFixed = routine.keep(f32x4.hasHighestBit(or(first, second)));
  for (const name of ['erp', 'softness'] as const)
    routine.storeAll(pair.at, PAIR[name], [select(floatOf(name, 1), floatOf(name, 0), isOnFixed)]);
  return poses;
}

/** It ends by applying the impulses of the last step, from which this one starts. */
export const takeContacts = (opposeSlip: boolean): WasmFunction =>
  overChunks((routine, pair, chunk, source) => {
    const poses = takeSides(routine, pair, chunk);
    const [tangent, normal] = [CHUNK.tangent, CHUNK.normal].map((at) => routine.keepAll(loadAll(chunk, at, 3)));
    const axes = [tangent, routine.keepAll(cross(normal, tangent)), normal];
    routine.storeAll(pair.at, PAIR.axes, axes.flat());
    const origins = SIDES.map((side) => routine.keepAll(armOf(source, axes, side)));
    routine.storeAll(
      pair.at,
      PAIR.arms,
      origins.flatMap((origin) => combination(axes, origin)),
    );
    routine.storeAll(pair.at, PAIR.friction, [
      load(chunk, CHUNK.friction),
      load(source.geometry, GEOMETRY.restitution),
    ]);
    pair.setFlag('pointCount', i32.loadByte(chunk, CHUNK.pointCount));
    pair.setFlag('idleFor', i32.of(0));
    pair.setFlag('isRough', any(greater(pair.field('friction'), ONE)));
    pair.setFlag('rebounds', choose(integerOf('rebounds'), any(greater(pair.field('restitution'), ZERO)), i32.of(0)));

    /** The twist for each unit wrench. The second body moves the other way. */
    const mobility = [0, 1, 2, 3, 4, 5].map((part) => {
      const response = pair.responseTo(spread([part], [ONE]));
      const signed = (side: number): Vector => (side === 0 ? response(0) : difference(spread([], []), response(1)));
      return routine.keepAll(pair.twistOf(signed));
    });
    routine.storeAll(
      pair.at,
      PAIR.coupling,
      IN_PLANE.flatMap((part) => picked(OPENING, mobility[part])),
    );

    // The shorter arms have more digits left for the distances between the points.
    const isSecondNearer = routine.keep(greater(dot(origins[0], origins[0]), dot(origins[1], origins[1])));
    const ownNormals = poses.map(({ rotation }) => routine.rotated(normal, rotation, 'back'));
    const centresApart = routine.keep(dot(normal, difference(poses[0].position, poses[1].position)));
    const total = spread([], []).map((zero) => routine.variable(zero));
    overPoints(routine, pair, source, (point) => {
      const put = (name: keyof typeof POINT, ...values: Code[]): void => routine.storeAll(point, POINT[name], values);
      const [first, second] = SIDES.map((side) => difference(armOf(source, axes, side), origins[side]));
      const at = routine.keepAll(first.map((part, axis) => select(second[axis], part, isSecondNearer)));
      put('at', ...at);
      const rows = units(3).map((unit) => routine.keepAll(wrenchOf(unit, at)));
      const responses = rows.map((row) => routine.keepAll(combination(mobility, row)));
      put('response', ...picked(OPENING, responses[ACROSS]));
      put('slipResponses', ...picked(SLIPPING, responses[0]), ...picked(SLIPPING, responses[1]));
      put('lift', dot(rows[ACROSS], responses[0]), dot(rows[ACROSS], responses[1]));
      put('slipMass', ...slipMass(routine, source, opposeSlip));
      for (const name of ['mass', 'easedMass'] as const) put(name, load(source.normal, NORMAL.mass));
      put('rebound', load(source.geometry, GEOMETRY.rebound));
      const heights = SIDES.map((side) => dot(ownNormals[side], loadAll(source.geometry, GEOMETRY.onBodies[side], 3)));
      put('firstGap', plus(load(source.geometry, GEOMETRY.gap), plus(centresApart, minus(heights[0], heights[1]))));

      put('impulse', load(source.normal, NORMAL.impulse), load(source.normal, NORMAL.earlier));
      put('frictions', ...loadAll(source.tangents, TANGENTS.impulses, 4));
      const impulse = routine.keepAll([...loadAll(point, POINT.frictions, 2), load(point, POINT.impulse)]);
      sum(total, wrenchOf(impulse, at)).forEach((value, part) => routine.set(total[part], value));
    });
    pair.measureGaps();
    pair.apply(total);
  });

export const returnContacts = (): WasmFunction =>
  overChunks((routine, pair, _, source) =>
    overPoints(routine, pair, source, (point) => {
      routine.storeAll(source.normal, NORMAL.impulse, loadAll(point, POINT.impulse, 2));
      routine.storeAll(source.tangents, TANGENTS.impulses, loadAll(point, POINT.frictions, 4));
    }),
  );
