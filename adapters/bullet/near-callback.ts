// Bullet seeks the contacts of every pair in every substep, which for hulls is most of its work. This routine stands in
// front of that search. It adds up how far each pair has moved since its last one, and lets it through when that matters.
import { call, choose, F32, global, I32, i32, RETURN, when, type Code } from '../../wasm/binary.js';
import {
  add,
  both,
  exceeds,
  float,
  integer,
  least,
  Locals,
  magnitude,
  multiply,
  NOTIFY,
  number,
  OWN,
  set,
  store,
  subtract,
  sum,
  times,
  XYZ,
  type Routine,
} from './assembly.js';
import { BODY, DISPATCH_INFO, PAIR, PROXY } from './layout.js';

/**
 * The routine's table has an entry for each body, and one before those for the ground. No corner is farther than `reach`
 * from the body's centre, and its contacts hold good while it moves by less than `leeway` against another.
 */
export const ENTRY = { reach: 0, leeway: 1, words: 2 } as const;

export function skipStillPairs(): Routine {
  const locals = new Locals(3);
  const [pair, , info] = locals.given;
  const [small, large] = locals.take(I32, 2);
  const [bodies, entries] = [locals.take(I32, 2), locals.take(I32, 2)];
  const [travel] = locals.take(F32, 1);
  const ofEntries = (word: number): [Code, Code] => [float(entries[0], word), float(entries[1], word)];
  const apart = (word: number, k: number): Code => subtract(float(small, word + k), float(large, word + k));

  // As the larger body sees it, no point of the smaller one moves faster than this.
  const carried = (i: number, j: number): Code =>
    multiply(float(large, BODY.spin + (i % 3)), apart(BODY.origin, j % 3));
  const ofCentre = XYZ.map((k) =>
    magnitude(subtract(apart(BODY.velocity, k), subtract(carried(k + 1, k + 2), carried(k + 2, k + 1)))),
  );
  const turning = sum(XYZ.map((k) => magnitude(apart(BODY.spin, k))));
  const speed = add(sum(ofCentre), multiply(turning, least(...ofEntries(ENTRY.reach))));

  const isFirstLarger = exceeds(...ofEntries(ENTRY.reach));
  const hasBeenSearched = i32.differ(integer(pair, PAIR.algorithm), i32.of(0));
  const code = [
    ...bodies.flatMap((body, side) => [
      set(body, integer(integer(pair, PAIR.proxies + side), PROXY.body)),
      set(entries[side], i32.add(global(0), times(integer(body, BODY.userIndex), i32.of(4 * ENTRY.words)))),
    ]),
    set(large, choose(isFirstLarger, bodies[0], bodies[1])),
    set(small, choose(isFirstLarger, bodies[1], bodies[0])),
    set(travel, add(float(pair, PAIR.spare), multiply(speed, float(info, DISPATCH_INFO.substep)))),
    when(
      both(hasBeenSearched, exceeds(least(...ofEntries(ENTRY.leeway)), travel)),
      store(pair, PAIR.spare, travel),
      RETURN,
    ),
    store(pair, PAIR.spare, number(0)),
    // A first search has nothing to lose.
    when(hasBeenSearched, call(NOTIFY, ...bodies.map((body) => integer(body, BODY.userIndex)), info)),
    call(OWN, ...locals.given),
  ];
  return { locals, results: [], code: code.flat() };
}
