// Bullet limits friction along each of two axes by itself, which makes a square of Coulomb's cone. No choice of axes
// mends that: with one along the slip, the other still holds a sliding block to its line. So the two are solved together.
// This is the innermost loop, and is written in WebAssembly because it takes three times as long in JavaScript. It also
// takes Bullet's step for each normal force, since this build of Bullet makes no use of the processor's vector unit.
import { F32, I32, i32, when, type Code } from '../../wasm/binary.js';
import {
  add,
  differ,
  divide,
  exceeds,
  float,
  forEach,
  integer,
  least,
  Locals,
  most,
  multiply,
  number,
  root,
  set,
  store,
  subtract,
  sum,
  times,
  vectorsOf,
  XYZ,
  type Routine,
  type Vector,
} from './assembly.js';
import { ARRAY, POOLS, ROW, SOLVER_BODY } from './layout.js';

export const ITERATION_ARGUMENTS = 10;
const AXES = [0, 1];
/** Both ends of an edge take their step before either's friction follows. */
const POINTS_ON_AN_EDGE = 2;

const squared = (values: Code[]): Code => sum(values.map((value) => multiply(value, value)));

/** One iteration of the solver: the normal force at each point, and then the friction at each. */
export function roundConeIteration(hasSimd: boolean): Routine {
  const locals = new Locals(ITERATION_ARGUMENTS);
  const vectors = vectorsOf(locals, hasSimd);
  const [solver] = locals.given;
  const [row, end, normal, bodies, normals, a, b] = locals.take(I32, 7);
  /** `wanted` is the impulse along each axis that would stop the point, and `changes` are what is added to get there. */
  const [limit, size, mass, scratch, easing, ...wanted] = locals.take(F32, 7);
  const changes = AXES.map(() => vectors.local());
  const terms = vectors.local();
  const sides = [
    { body: a, index: ROW.bodyA, along: ROW.axisA, lever: ROW.leverA, turn: ROW.turnA },
    { body: b, index: ROW.bodyB, along: ROW.axisB, lever: ROW.leverB, turn: ROW.turnB },
  ].map((side) => ({ ...side, velocity: vectors.local(), spin: vectors.local() }));

  const item = (first: Code, words: number, index: Code): Code => i32.add(first, times(index, i32.of(4 * words)));
  /** Of the present row, or of the next, which is for the second axis of friction. */
  const field = (axis: number, word: number): Code => float(row, ROW.words * axis + word);
  const vector = (axis: number, word: number): Vector => vectors.load(row, ROW.words * axis + word);
  const isSlipping = exceeds(size, multiply(limit, limit));

  const readBodies = sides.flatMap(({ body, index, velocity, spin }) => [
    ...set(body, item(bodies, SOLVER_BODY.words, integer(row, index))),
    ...vectors.set(velocity, vectors.load(body, SOLVER_BODY.velocity)),
    ...vectors.set(spin, vectors.load(body, SOLVER_BODY.spin)),
  ]);

  function speedAlong(axis: number): Code {
    const ofSides = sides.map(({ along, lever, velocity, spin }) =>
      vectors.sum([vectors.multiply(vector(axis, along), velocity), vectors.multiply(vector(axis, lever), spin)]),
    );
    return [...vectors.set(terms, vectors.sum(ofSides)), ...vectors.total(terms)];
  }

  function applyWanted(axes: number[]): Code {
    const timesChanges = (word: number): Vector =>
      vectors.sum(axes.map((axis) => vectors.multiply(vector(axis, word), changes[axis])));
    return [
      ...axes.flatMap((axis) => [
        vectors.set(changes[axis], vectors.spread(subtract(wanted[axis], field(axis, ROW.impulse)))),
        store(row, ROW.words * axis + ROW.impulse, wanted[axis]),
      ]),
      ...sides.flatMap(({ body, along, turn, velocity, spin }) => {
        const gained = vectors.multiply(vectors.load(body, SOLVER_BODY.inverseMass), timesChanges(along));
        return [
          vectors.store(body, SOLVER_BODY.velocity, vectors.sum([velocity, gained])),
          vectors.store(body, SOLVER_BODY.spin, vectors.sum([spin, timesChanges(turn)])),
        ];
      }),
    ].flat();
  }

  const solveNormal = [
    readBodies,
    set(
      wanted[0],
      add(field(0, ROW.impulse), subtract(field(0, ROW.target), multiply(speedAlong(0), field(0, ROW.mass)))),
    ),
    when(exceeds(number(0), wanted[0]), set(wanted[0], number(0))),
    when(differ(wanted[0], field(0, ROW.impulse)), applyWanted([0])),
  ];

  /**
   * At a slipping point more normal force brings more friction, which may lift the point too. With a coefficient above 1,
   * Bullet's step for that force then overshoots by more than it corrects. This shortens the step, and not its aim.
   */
  function easeNormalStep(): Code {
    const timesWanted = (word: number): Code => sum(AXES.map((axis) => multiply(field(axis, word), wanted[axis])));
    const lift = sum(
      sides.flatMap(({ lever, turn }) => XYZ.map((k) => multiply(float(normal, lever + k), timesWanted(turn + k)))),
    );
    const before = add(number(1), field(0, ROW.spare));
    const gain = multiply(
      multiply(field(0, ROW.friction), divide(lift, root(size))),
      multiply(float(normal, ROW.mass), before),
    );
    return [
      set(easing, number(0)),
      when(isSlipping, set(easing, most(number(0), multiply(number(POINTS_ON_AN_EDGE), gain)))),
      set(scratch, divide(before, add(number(1), easing))),
      ...[ROW.mass, ROW.target].map((word) => store(normal, word, multiply(float(normal, word), scratch))),
      store(row, ROW.spare, easing),
    ].flat();
  }

  const shortfall = (axis: number): Code =>
    subtract(divide(field(axis, ROW.target), field(axis, ROW.mass)), speedAlong(axis));
  const solveFriction = [
    set(normal, item(normals, ROW.words, integer(row, ROW.normalRow))),
    set(limit, multiply(field(0, ROW.friction), float(normal, ROW.impulse))),
    when(
      exceeds(add(limit, squared(AXES.map((axis) => field(axis, ROW.impulse)))), number(0)),
      readBodies,
      // One step size for both axes, or friction would not end up opposite the slip.
      set(mass, least(field(0, ROW.mass), field(1, ROW.mass))),
      ...AXES.map((axis) => set(wanted[axis], add(field(axis, ROW.impulse), multiply(mass, shortfall(axis))))),
      set(size, squared(wanted)),
      when(exceeds(field(0, ROW.friction), number(1)), easeNormalStep()),
      when(
        isSlipping,
        set(scratch, divide(limit, root(size))),
        ...wanted.map((part) => set(part, multiply(part, scratch))),
      ),
      applyWanted(AXES),
    ),
  ];

  const overRows = (pool: number, rows: number, body: Code[]): Code[] => [
    set(row, integer(solver, pool + ARRAY.data)),
    set(end, item(row, ROW.words, integer(solver, pool + ARRAY.size))),
    forEach(row, end, i32.of(4 * rows * ROW.words), ...body),
  ];
  const code = [
    set(bodies, integer(solver, POOLS.bodies + ARRAY.data)),
    set(normals, integer(solver, POOLS.normal + ARRAY.data)),
    ...overRows(POOLS.normal, 1, solveNormal),
    ...overRows(POOLS.friction, AXES.length, solveFriction),
    // Bullet expects a residual, and does not read it.
    number(0),
  ];
  return { locals, results: [F32], code: code.flat() };
}
