// The routines of the iterative solver. Each goes over a list of the addresses of `RELAXED` bonds.
import type { Vector } from '../../../wasm/arithmetic.js';
import { choose, f64, i32, type Code, type WasmFunction } from '../../../wasm/binary.js';
import type { Routine } from '../../../wasm/routine.js';
import { BLOCK, DOUBLE_BYTES, RELAXED, SIX } from '../layout.js';
import {
  combination,
  difference,
  dot,
  factored,
  loadMatrix,
  ONE,
  overEach,
  plus,
  scaled,
  solved,
  sum,
  units,
  ZERO,
} from './doubles.js';
import { Link } from './link.js';

const overRelaxed = (write: (routine: Routine, link: Link, at: Code) => void): WasmFunction =>
  overEach((routine, at) => write(routine, new Link(routine, routine.integer(i32.load(at, RELAXED.bond))), at));

const responsesOf = (end: number): number => RELAXED.responses + DOUBLE_BYTES * BLOCK * end;
/** A free direction has no impulse, so any gain will do for it. */
const gainsOf = (link: Link): Vector =>
  link
    .own('gains')
    .read()
    .map((gain) => choose(f64.greater(gain, ZERO), gain, ONE));

function apply(link: Link, at: Code, impulses: Vector): void {
  link.ends.forEach((item, end) => {
    const velocities = item('velocities');
    velocities.write(
      (end ? sum : difference)(velocities.read(), combination(loadMatrix(at, responsesOf(end)), impulses)),
    );
  });
}

export const findResponses = (): WasmFunction =>
  overRelaxed((routine, link, at) => {
    const gives = link.ends.map((item, end) => {
      const [jacobian, masses] = [link.jacobian(i32.of(end)), loadMatrix(item('massFactors').at)];
      const responses = jacobian.map((row) => solved(routine, masses, row));
      routine.storeAll(at, responsesOf(end), responses.flat());
      return responses.map((response) => jacobian.map((row) => dot(row, response)));
    });
    const own = gainsOf(link).map((gain, i) => scaled(units(SIX)[i], f64.div(ONE, gain)));
    const all = own.map((row, i) => row.map((part, j) => plus(part, gives[0][i][j], gives[1][i][j])));
    routine.storeAll(at, RELAXED.factor, factored(routine, all).flat());
  });

export const applyLastImpulses = (): WasmFunction =>
  overRelaxed((routine, link, at) => apply(link, at, routine.keepAll(link.own('impulses').read())));

export const relax = (): WasmFunction =>
  overRelaxed((routine, link, at) => {
    const [impulses, gains] = [link.own('impulses'), gainsOf(link)];
    const allowed = difference(link.own('held').read(), impulses.read()).map((left, i) => f64.div(left, gains[i]));
    const change = solved(routine, loadMatrix(at, RELAXED.factor), difference(allowed, link.rates()));
    impulses.add(change);
    apply(link, at, change);
  });
