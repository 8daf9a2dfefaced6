// What the bodies do between the passes over the contacts.
import { choose, f32x4, i32, type Code, type WasmFunction } from '../../../wasm/binary.js';
import { floatOf, integerOf, itemOf, rapiersItemOf, recordOf } from './header.js';
import {
  compose,
  cross,
  difference,
  dot,
  LANES,
  loadAll,
  ONE,
  product,
  Routine,
  scaled,
  sum,
  times,
  WIDTH,
  ZERO,
  type Quaternion,
  type Vector,
} from './lanes.js';
import { BODY, INERTIA, POSE, QUARTET, REMAINDER_BYTES } from './layout.js';

const { any, and, div, greater, min, sqrt } = f32x4;

interface Quartet {
  readonly at: Code;
  readonly records: readonly Code[];
  inRapier(array: Parameters<typeof rapiersItemOf>[0]): Code[];
  withRemainders(use: (addresses: Code[]) => void): void;
}

/** A routine that goes over the bodies in fours. The last body fills the lanes that are left over. */
function overBodies(write: (routine: Routine, quartet: Quartet) => void): WasmFunction {
  const routine = new Routine(1);
  const count = routine.integer(integerOf('bodyCount'));
  routine.count(i32.of(0), count, LANES, (first) => {
    const bodies = [0, 1, 2, 3].map((lane) => {
      const body = i32.add(first, i32.of(lane));
      return routine.integer(choose(i32.below(body, count), body, i32.add(count, i32.of(-1))));
    });
    const each = (address: (body: Code) => Code): Code[] => bodies.map((body) => routine.integer(address(body)));
    write(routine, {
      at: routine.integer(itemOf('quartets', QUARTET.size / LANES, first)),
      records: each(recordOf),
      inRapier: (array) => each((body) => rapiersItemOf(array, body)),
      withRemainders: (use) =>
        routine.when(integerOf('remainders'), () => use(each((body) => itemOf('remainders', REMAINDER_BYTES, body)))),
    });
  });
  return routine.end();
}

function normalized(routine: Routine, rotation: Quaternion): Quaternion {
  const parts = routine.keepAll(rotation);
  const length = routine.keep(sqrt(dot(parts, parts)));
  return parts.map((part) => div(part, length));
}

/**
 * A move of less than half a float's last digit is lost to a position, and a body that cannot move up by so little keeps
 * the speed that it was given to do so. A wall at rest walks off on those speeds. So moves are summed apart from
 * positions, and a step's move starts from what the last step could not add.
 */
export const takeBodies = (): WasmFunction =>
  overBodies((routine, { at, records, inRapier, withRemainders }) => {
    const velocity = routine.gather(inRapier('velocities'), 0, 6);
    routine.scatter(records, BODY.velocity, velocity);
    routine.storeAll(at, QUARTET.unheld, velocity);
    routine.storeAll(at, QUARTET.gain, routine.gather(inRapier('gains'), 0, 6));
    routine.scatter(records, BODY.move, [ZERO, ZERO, ZERO]);
    withRemainders((remainders) => routine.scatter(records, BODY.move, routine.gather(remainders, 0, 3)));
    routine.scatter(records, BODY.turn, [ZERO, ZERO, ZERO, ONE]);
    const inertias = inRapier('inertias');
    const rotation = routine.gather(inRapier('poses'), POSE.rotation, 4);
    routine.storeAll(at, QUARTET.axes, compose(rotation, routine.gather(inertias, INERTIA.frame, 4)));
    const values = routine.gather(inertias, INERTIA.principal, 7);
    const isGyroscopic = routine.keep(f32x4.hasLowestBit(values[6]));
    routine.storeAll(
      at,
      QUARTET.inertia,
      values.slice(0, 6).map((value) => and(value, isGyroscopic)),
    );
  });

/** What a substep adds to the spin of a body that does not turn about a principal axis. It keeps the momentum's size. */
function precession(routine: Routine, { at, records }: Quartet, spin: Vector): Vector {
  const turn = routine.gather(records, BODY.turn, 4);
  const axes = routine.keepAll(compose(turn, routine.keepAll(loadAll(at, QUARTET.axes, 4))));
  const ownSpin = routine.rotated(spin, axes, 'back');
  const before = routine.keepAll(product(loadAll(at, QUARTET.inertia, 3), ownSpin));
  const after = routine.keepAll(difference(before, scaled(cross(ownSpin, before), routine.keep(floatOf('substep')))));
  const factor = routine.keep(min(ONE, sqrt(div(dot(before, before), dot(after, after)))));
  const change = product(loadAll(at, QUARTET.inverseInertia, 3), difference(scaled(after, factor), before));
  return routine.rotated(routine.keepAll(change), axes);
}

/**
 * Starts a substep. Its contacts start with the impulses of the last, and their levers stay the same through a step. So
 * they give each body what they gave it last time, and need not be gone over for that.
 */
export const accelerate = (): WasmFunction =>
  overBodies((routine, quartet) => {
    const { at, records } = quartet;
    const velocity = routine.gather(records, BODY.velocity, 6);
    const fromContacts = routine.keepAll(difference(velocity, loadAll(at, QUARTET.unheld, 6)));
    const forced = routine.keepAll(sum(velocity, loadAll(at, QUARTET.gain, 6)));
    const unheld = routine.keepAll(sum(forced, [ZERO, ZERO, ZERO, ...precession(routine, quartet, forced.slice(3))]));
    routine.storeAll(at, QUARTET.unheld, unheld);
    routine.scatter(records, BODY.velocity, sum(unheld, fromContacts));
  });

function limitSpeeds(routine: Routine, { at, records }: Quartet, velocity: Vector): void {
  (['speedLimit', 'spinLimit'] as const).forEach((name, i) => {
    const parts = velocity.slice(3 * i, 3 * i + 3);
    const [square, limit] = routine.keepAll([dot(parts, parts), floatOf(name)]);
    routine.when(any(greater(square, times(limit, limit))), () => {
      const limited = routine.keepAll(scaled(parts, routine.keep(min(ONE, div(limit, sqrt(square))))));
      const unheld = QUARTET.unheld + 3 * i * WIDTH;
      routine.storeAll(at, unheld, sum(loadAll(at, unheld, 3), difference(limited, parts)));
      parts.forEach((part, k) => routine.set(part, limited[k]));
      routine.scatter(records, BODY.velocity, velocity);
    });
  });
}

export const advance = (): WasmFunction =>
  overBodies((routine, quartet) => {
    const { records } = quartet;
    const velocity = routine.gather(records, BODY.velocity, 6);
    limitSpeeds(routine, quartet, velocity);
    const substep = routine.keep(floatOf('substep'));
    routine.scatter(records, BODY.move, sum(routine.gather(records, BODY.move, 3), scaled(velocity, substep)));
    const halfAngles = routine.keepAll(scaled(velocity.slice(3), routine.keep(times(substep, f32x4.of(0.5)))));
    const turn = compose([...halfAngles, ONE], routine.gather(records, BODY.turn, 4));
    routine.scatter(records, BODY.turn, normalized(routine, turn));
  });

export const returnBodies = (): WasmFunction =>
  overBodies((routine, { records, inRapier, withRemainders }) => {
    routine.scatter(inRapier('velocities'), 0, routine.gather(records, BODY.velocity, 6));
    const poses = inRapier('poses');
    const rotation = compose(routine.gather(records, BODY.turn, 4), routine.gather(poses, POSE.rotation, 4));
    routine.scatter(poses, POSE.rotation, normalized(routine, rotation));
    // The float after the position is written with it, and so is kept.
    const before = routine.gather(poses, POSE.position, 4);
    const move = routine.gather(records, BODY.move, 3);
    const after = routine.keepAll(sum(before, [...move, ZERO]));
    routine.scatter(poses, POSE.position, after);
    withRemainders((remainders) => routine.scatter(remainders, 0, difference(move, difference(after, before))));
  });
