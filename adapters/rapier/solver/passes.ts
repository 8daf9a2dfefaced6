// Rapier's two kinds of pass over the contacts. One comes before the bodies move, and presses overlaps out. The other
// comes after, takes the speed of that out again, and solves friction.
import { f32x4, i32, local, type Code, type WasmFunction } from '../../../wasm/binary.js';
import { floatOf, header, integerOf, itemOf } from './header.js';
import {
  combination,
  difference,
  dot,
  LANES,
  loadAll,
  minus,
  ONE,
  plus,
  Routine,
  scaled,
  sum,
  times,
  WIDTH,
  ZERO,
  type Vector,
} from './lanes.js';
import { BODY, HEADER, PAIR, PAIR_STRIDE, POINT, ROUNDING } from './layout.js';
import { ACROSS, IN_PLANE, OPENING, Pair, picked, SIDES, SLIPPING, spread, wrenchOf } from './pair.js';

const { abs, and, any, div, greater, load, max, min, of, or, select, sqrt } = f32x4;

/**
 * A pass goes over the chunks from one index up to another. `isFirst` says that none of its kind has gone before it in
 * this substep. With `since`, it leaves out the chunks that have no body marked in that pass or a later one.
 */
export type Pass = (header: number, from: number, to: number, isFirst: number, since: number) => number;
const [from, to, isFirst, since] = [1, 2, 3, 4].map(local);

/** What one pair's solution works on. */
interface Solution {
  readonly routine: Routine;
  readonly pair: Pair;
  /** Each part that the pass uses is a variable. */
  readonly twist: Vector;
  readonly wrench: Vector;
  /** Notes a change of speed. */
  note(speed: Code): void;
}

/** Marks the bodies of the lanes that are not settled, unless only rounding keeps them from it. */
function markUnsettled(routine: Routine, pair: Pair, correction: Code): void {
  const isBeyond = routine.keep(greater(correction, floatOf('tolerance')));
  routine.when(any(isBeyond), () => {
    const speed = routine.variable(ZERO);
    pair.overPoints((point) =>
      routine.increase([speed], [max(ZERO, div(load(point, POINT.impulse), load(point, POINT.mass)))]),
    );
    const lanes = routine.integer(f32x4.bits(and(isBeyond, greater(correction, times(of(ROUNDING), speed)))));
    const bodies = SIDES.map((side) => pair.bodies(side));
    for (let lane = 0; lane < LANES; lane++)
      routine.when(i32.and(lanes, i32.of(1 << lane)), () => {
        for (const side of SIDES) routine.do(i32.store(bodies[side][lane], BODY.markedIn, integerOf('pass')));
        routine.do(i32.store(header, HEADER.hasMarked, i32.of(1)));
      });
    routine.do(i32.store(integerOf('bodies'), BODY.markedIn, i32.of(0)));
  });
}

/** The routine returns how many chunks it solved. A pass that `follows` the bodies' moves starts by measuring the gaps. */
function pass(parts: readonly number[], follows: boolean, solve: (solution: Solution) => void): WasmFunction {
  const routine = new Routine(5);
  const solved = routine.integer(i32.of(0));
  routine.count(itemOf('pairs', PAIR_STRIDE, from), itemOf('pairs', PAIR_STRIDE, to), PAIR_STRIDE, (at) => {
    const pair = new Pair(routine, at);
    const idleFor = routine.integer(pair.flag('idleFor'));
    // A chunk's last idle substep ends in a pass that looks at it again.
    const isWanted = routine.integer(i32.below(idleFor, follows ? i32.add(isFirst, i32.of(1)) : i32.of(1)));
    if (follows) routine.when(idleFor, () => pair.setFlag('idleFor', i32.sub(idleFor, isFirst)));
    routine.when(since, () => {
      const marks = SIDES.flatMap((side) => pair.bodies(side)).map((body) => i32.load(body, BODY.markedIn));
      routine.set(
        isWanted,
        marks.map((mark) => i32.atLeast(mark, since)).reduce((a, b) => i32.or(a, b)),
      );
    });
    routine.when(isWanted, () => {
      routine.when(follows ? i32.or(isFirst, idleFor) : idleFor, () => {
        pair.measureGaps();
        pair.setFlag('idleFor', i32.of(0));
      });
      const variables = (values: Vector): Vector =>
        spread(
          parts,
          picked(parts, values).map((value) => routine.variable(value)),
        );
      const [twist, wrench] = [variables(pair.twist()), variables(spread([], []))];
      const correction = routine.variable(ZERO);
      solve({ routine, pair, twist, wrench, note: (speed) => routine.set(correction, max(correction, speed)) });
      pair.apply(wrench);
      routine.storeAll(at, PAIR.correction, [correction]);
      markUnsettled(routine, pair, correction);
      routine.set(solved, i32.add(solved, i32.of(1)));
    });
  });
  return routine.end(solved);
}

/** How fast a twist's turning opens a point. */
const liftOf = (twist: Vector, x: Code, y: Code): Code => minus(times(y, twist[3]), times(x, twist[4]));

/** Changes a point's normal impulse, so that it closes no faster than it may. */
function solveNormal(
  { routine, twist, wrench, note }: Solution,
  point: Code,
  allowed: Code,
  mass: Code,
  softness: Code,
): void {
  const [x, y, before] = routine.keepAll([...loadAll(point, POINT.at, 2), load(point, POINT.impulse)]);
  const speed = plus(plus(allowed, twist[2]), liftOf(twist, x, y));
  const impulse = routine.keep(times(softness, max(ZERO, minus(before, times(mass, speed)))));
  const change = routine.keep(minus(impulse, before));
  routine.storeAll(point, POINT.impulse, [impulse]);
  routine.increase(picked(OPENING, twist), scaled(loadAll(point, POINT.response, 3), change));
  routine.increase(wrench, wrenchOf([ZERO, ZERO, change], [x, y, ZERO]));
  note(div(abs(change), mass));
}

/** Adds the impulses with which the last substep ended to those of the earlier ones. */
function addUp(routine: Routine, point: Code, impulses: number, earlier: number, count: number): void {
  routine.when(isFirst, () =>
    routine.storeAll(point, earlier, sum(loadAll(point, earlier, count), loadAll(point, impulses, count))),
  );
}

export const press = (): WasmFunction =>
  pass(OPENING, false, (solution) => {
    const { routine, pair } = solution;
    const fastest = routine.keep(minus(ZERO, floatOf('correctionLimit')));
    pair.overPoints((point) => {
      addUp(routine, point, POINT.impulse, POINT.earlier, 1);
      const closing = routine.keep(load(point, POINT.closing));
      const isApart = routine.keep(greater(closing, ZERO));
      const allowed = select(closing, max(fastest, times(closing, pair.field('erp'))), isApart);
      const softness = routine.keep(select(ONE, pair.field('softness'), isApart));
      solveNormal(solution, point, routine.keep(allowed), routine.keep(load(point, POINT.mass)), softness);
    });
  });

/** The most that a falling point's speed grows within a step, as a factor. */
const SPEED_GAINED = 1.05;

/**
 * Rapier stops an impact dead, and at the end of the step throws each point back in turn, once, which spins a face that
 * lands flat. Here the rebound becomes the target of every point that closes, and is solved with all the rest.
 */
function withRebound(pair: Pair, point: Code, allowed: Code): Code {
  const hasPressed = greater(plus(...loadAll(point, POINT.impulse, 2)), ZERO);
  const rebound = load(point, POINT.rebound);
  const closes = greater(times(of(-SPEED_GAINED), rebound), times(allowed, pair.field('restitution')));
  return select(rebound, allowed, and(or(hasPressed, closes), greater(ZERO, rebound)));
}

/** Both ends of an edge take their step before either's friction follows. */
const POINTS_ON_AN_EDGE = 2;

/**
 * At a slipping point more normal force brings more friction, which may lift the point too. With a coefficient above 1,
 * the step for that force then overshoots by more than it corrects. This shortens the step, and not its aim.
 */
function easeNormalStep(routine: Routine, pair: Pair, point: Code, direction: Vector, isSlipping: Code): void {
  const [mass, friction] = [load(point, POINT.mass), pair.field('friction')];
  const gain = times(times(friction, mass), dot(loadAll(point, POINT.lift, 2), direction));
  const easing = and(max(ZERO, times(of(POINTS_ON_AN_EDGE), gain)), and(isSlipping, greater(friction, ONE)));
  routine.storeAll(point, POINT.easedMass, [div(mass, plus(ONE, easing))]);
}

function solveFriction({ routine, pair, twist, wrench, note }: Solution, point: Code, opposeSlip: boolean): void {
  addUp(routine, point, POINT.frictions, POINT.earlierFrictions, 2);
  const at = routine.keepAll(loadAll(point, POINT.at, 3));
  const before = routine.keepAll(loadAll(point, POINT.frictions, 2));
  const slip = routine.keepAll([
    plus(twist[0], minus(times(at[2], twist[4]), times(at[1], twist[5]))),
    plus(twist[1], minus(times(at[0], twist[5]), times(at[2], twist[3]))),
  ]);
  const [m11, m22, m12] = loadAll(point, POINT.slipMass, 3);
  const masses = opposeSlip
    ? [
        [m11, ZERO],
        [ZERO, m11],
      ]
    : [
        [m11, m12],
        [m12, m22],
      ];
  const wanted = routine.keepAll(difference(before, combination(masses, slip)));
  const limit = routine.keep(times(pair.field('friction'), load(point, POINT.impulse)));
  const size = routine.keep(sqrt(dot(wanted, wanted)));
  const friction = routine.keepAll(scaled(wanted, routine.keep(min(ONE, div(limit, size)))));
  const change = routine.keepAll(difference(friction, before));
  routine.storeAll(point, POINT.frictions, friction);
  const responses = [0, 1].map((axis) =>
    loadAll(point, POINT.slipResponses + SLIPPING.length * WIDTH * axis, SLIPPING.length),
  );
  routine.increase(picked(SLIPPING, twist), combination(responses, change));
  routine.increase(wrench, wrenchOf([...change, ZERO], at));
  note(div(plus(abs(change[0]), abs(change[1])), m11));
  routine.when(pair.flag('isRough'), () =>
    easeNormalStep(
      routine,
      pair,
      point,
      wanted.map((part) => div(part, size)),
      greater(size, limit),
    ),
  );
}

/** The substeps for which a chunk may be left out, and what a point's speed may grow by in them: a factor, and tolerances. */
const IDLE = { substeps: [2, 4, 8], growth: 2, gain: 2 };

/**
 * A third of a wall's contacts are open head joints. Those that cannot close for some substeps are left out of them,
 * unless a blow marks one of their bodies.
 */
function idleIfOpen({ routine, pair, twist, wrench }: Solution): void {
  routine.when(i32.isZero(i32.or(pair.flag('rebounds'), any(wrench[ACROSS]))), () => {
    const soonest = routine.variable(of(Infinity));
    pair.overPoints((point) => {
      const [x, y] = loadAll(point, POINT.at, 2);
      const nearing = max(ZERO, minus(ZERO, plus(twist[2], liftOf(twist, x, y))));
      const fastest = plus(times(of(IDLE.growth), nearing), times(of(IDLE.gain), floatOf('tolerance')));
      const isLoaded = greater(load(point, POINT.impulse), ZERO);
      const substeps = select(ZERO, div(load(point, POINT.closing), fastest), isLoaded);
      // A lane with fewer points than the others has no mass at the rest.
      routine.set(soonest, select(min(soonest, substeps), soonest, greater(load(point, POINT.mass), ZERO)));
    });
    for (const substeps of IDLE.substeps)
      routine.when(i32.isZero(any(greater(of(substeps), soonest))), () => pair.setFlag('idleFor', i32.of(substeps)));
  });
}

export const relax = (opposeSlip: boolean): WasmFunction =>
  pass([0, 1, 2, 3, 4, 5], true, (solution) => {
    const { routine, pair, twist, wrench } = solution;
    pair.overPoints((point) => {
      const allowed = routine.variable(max(ZERO, load(point, POINT.closing)));
      routine.when(pair.flag('rebounds'), () => routine.set(allowed, withRebound(pair, point, allowed)));
      solveNormal(solution, point, allowed, routine.keep(load(point, POINT.easedMass)), ONE);
    });
    const coupling = IN_PLANE.map((_, i) =>
      loadAll(pair.at, PAIR.coupling + OPENING.length * WIDTH * i, OPENING.length),
    );
    routine.increase(
      picked(IN_PLANE, twist),
      coupling.map((row) => dot(row, picked(OPENING, wrench))),
    );
    pair.overPoints((point) => solveFriction(solution, point, opposeSlip));
    routine.when(isFirst, () => idleIfOpen(solution));
  });
