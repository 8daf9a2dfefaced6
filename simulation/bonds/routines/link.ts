import type { Vector } from '../../../wasm/arithmetic.js';
import { i32, type Code } from '../../../wasm/binary.js';
import type { Routine } from '../../../wasm/routine.js';
import { DOUBLE_BYTES, INTEGER_BYTES, SIX, type ArrayName } from '../layout.js';
import {
  combination,
  cross,
  difference,
  DIRECTIONS,
  dot,
  itemsOf,
  loadAll,
  product,
  sum,
  units,
  type ItemOf,
  type Matrix,
} from './doubles.js';

export const ENDS = [0, 1];
/** In `placings`, after the two arms. */
const AXES = 6;

/** The code that reads one bond and its two bodies. */
export class Link {
  readonly own: ItemOf;
  readonly ends: readonly ItemOf[];
  private readonly placing: Code;
  private readonly axes: Matrix;

  constructor(
    private readonly routine: Routine,
    bond: Code,
  ) {
    this.own = itemsOf(routine, bond);
    const { at } = this.own('ends');
    this.ends = ENDS.map((end) => itemsOf(routine, routine.integer(i32.load(at, INTEGER_BYTES * end))));
    this.placing = this.own('placings').at;
    this.axes = DIRECTIONS.map((i) => loadAll(this.placing, DOUBLE_BYTES * (AXES + 3 * i), 3));
  }

  /** How fast it gives way in each direction, at the bodies' velocities. */
  rates(): Vector {
    const [first, second] = this.ends.map((item, end) => {
      const velocity = item('velocities').read();
      const spin = this.routine.keepAll(velocity.slice(3));
      return [...sum(velocity.slice(0, 3), cross(spin, this.arm(i32.of(end)))), ...spin];
    });
    const relative = this.routine.keepAll(difference(second, first));
    const alongAxes = this.axes.map((axis, i) => dot(axis, relative.slice(i < 3 ? 0 : 3)));
    return sum(this.own('biases').read(), alongAxes);
  }

  /** Those that the bodies' velocities call for. */
  impulses(): Vector {
    return this.routine.keepAll(difference(this.own('held').read(), product(this.own('gains').read(), this.rates())));
  }

  /** Adds what some impulses do to each of its bodies to an array of theirs. */
  spread(impulses: Vector, onto: ArrayName): void {
    const wrench = this.wrenchOf(impulses);
    this.ends.forEach((item, end) => {
      const total = item(onto);
      total.write((end ? sum : difference)(total.read(), this.about(i32.of(end), wrench)));
    });
  }

  /** Its rates from the velocity and the spin of the body at an end. For the first end, they have the other sign. */
  jacobian(end: Code): Matrix {
    return units(SIX).map((unit) => this.routine.keepAll(this.about(end, this.wrenchOf(unit))));
  }

  /** On the ground's axes. */
  private wrenchOf(impulses: Vector): Vector {
    return this.routine.keepAll(
      [0, 3].flatMap((from) => combination(this.axes.slice(from, from + 3), impulses.slice(from))),
    );
  }

  private about(end: Code, wrench: Vector): Vector {
    const force = wrench.slice(0, 3);
    return [...force, ...sum(wrench.slice(3), cross(this.arm(end), force))];
  }

  private arm(end: Code): Vector {
    const at = this.routine.integer(i32.add(this.placing, i32.times(end, i32.of(3 * DOUBLE_BYTES))));
    return this.routine.keepAll(loadAll(at, 0, 3));
  }
}
