// What the bonds' routines are written with. They run for each bond in each step, and are five times as fast as JavaScript.
import { POSITION, ROTATION } from '../../../model/state.js';
import { Arithmetic, type Vector } from '../../../wasm/arithmetic.js';
import { f64, i32, local, type Code, type WasmFunction } from '../../../wasm/binary.js';
import { Routine } from '../../../wasm/routine.js';
import { addressOfArray, ARRAYS, DOUBLE_BYTES, INTEGER_BYTES, SCALARS, SIX, type ArrayName } from '../layout.js';

const doubles = new Arithmetic(f64);
export const { ZERO, ONE, plus, minus, times, sum, difference, product, scaled, dot, cross } = doubles;
export const { combination, compose, units, loadAll } = doubles;

/** A row for each direction. */
export type Matrix = readonly Vector[];
export const DIRECTIONS = [0, 1, 2, 3, 4, 5];
export const NOTHING: Vector = DIRECTIONS.map(() => ZERO);

export const scalar = (name: keyof typeof SCALARS, part = 0): Code =>
  f64.load(i32.of(0), DOUBLE_BYTES * (SCALARS[name] + part));

/** The numbers of one body or bond in an array. */
export class Item {
  readonly at: Code;

  constructor(
    private readonly routine: Routine,
    private readonly array: ArrayName,
    index: Code,
  ) {
    const first = i32.load(i32.of(0), addressOfArray(array));
    this.at = routine.integer(i32.add(first, i32.times(index, i32.of(DOUBLE_BYTES * ARRAYS[array]))));
  }

  read(from = 0, count = ARRAYS[this.array] - from): Vector {
    return loadAll(this.at, DOUBLE_BYTES * from, count);
  }

  write(values: Vector, from = 0): void {
    this.routine.storeAll(this.at, DOUBLE_BYTES * from, values);
  }

  add(values: Vector): void {
    this.write(sum(this.read(), values));
  }
}

export type ItemOf = (array: ArrayName) => Item;
export const itemsOf =
  (routine: Routine, index: Code): ItemOf =>
  (array) =>
    new Item(routine, array, index);

export function poseOf(routine: Routine, item: ItemOf): Record<'position' | 'rotation', Vector> {
  const state = item('state');
  return { position: state.read(POSITION, 3), rotation: routine.keepAll(state.read(ROTATION, 4)) };
}

/** A routine whose arguments are the addresses at which a list begins and ends. Its `result` starts at 0. */
export function overList(itemSize: number, write: (routine: Routine, at: Code, result: Code) => void): WasmFunction {
  const routine = new Routine(doubles, 2);
  const result = routine.variable(ZERO);
  routine.count(local(0), local(1), itemSize, (at) => write(routine, at, result));
  routine.storeAll(i32.of(0), DOUBLE_BYTES * SCALARS.result, [result]);
  return routine.end();
}

/** The same for a list of integers. */
export const overEach = (write: (routine: Routine, integer: Code, result: Code) => void): WasmFunction =>
  overList(INTEGER_BYTES, (routine, at, result) => write(routine, routine.integer(i32.load(at, 0)), result));

export const loadMatrix = (address: Code, offset = 0): Matrix =>
  DIRECTIONS.map((row) => loadAll(address, offset + DOUBLE_BYTES * SIX * row, SIX));

/** The Cholesky factor of a positive definite matrix, from its lower triangle, with the diagonal inverted. */
export function factored(routine: Routine, matrix: Matrix): Matrix {
  const rows: Code[][] = [];
  for (const i of DIRECTIONS) {
    const row = forward(routine, rows, matrix[i].slice(0, i));
    rows.push([...row, routine.keep(f64.div(ONE, f64.sqrt(minus(matrix[i][i], dot(row, row)))))]);
  }
  return rows.map((row) => [...row, ...NOTHING.slice(row.length)]);
}

/** L⁻¹ x, for a factor L. */
export function forward(routine: Routine, factor: Matrix, x: Vector): Vector {
  const found: Code[] = [];
  x.forEach((part, i) => found.push(routine.keep(times(minus(part, dot(found, factor[i])), factor[i][i]))));
  return found;
}

/** L⁻ᵀ x */
export function backward(routine: Routine, factor: Matrix, x: Vector): Vector {
  const mirrored = DIRECTIONS.map((i) => DIRECTIONS.map((j) => factor[SIX - 1 - j][SIX - 1 - i]));
  return forward(routine, mirrored, x.toReversed()).toReversed();
}

export const solved = (routine: Routine, factor: Matrix, x: Vector): Vector =>
  backward(routine, factor, forward(routine, factor, x));
