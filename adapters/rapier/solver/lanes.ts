// Arithmetic for four contacts or four bodies at once.
import { Arithmetic, type Vector } from '../../../wasm/arithmetic.js';
import { f32x4, type Code } from '../../../wasm/binary.js';
import { Routine as PlainRoutine } from '../../../wasm/routine.js';

export type { Quaternion, Vector } from '../../../wasm/arithmetic.js';

export const LANES = 4;
/** The bytes of one value. */
export const WIDTH = f32x4.width;

const lanes = new Arithmetic(f32x4);
export const { ZERO, ONE, plus, minus, times, sum, difference, product, scaled, dot, cross } = lanes;
export const { combination, compose, units, loadAll } = lanes;
/** 1/a, and 0 where a is not positive. */
export const inverse = (a: Code): Code => f32x4.and(f32x4.div(ONE, a), f32x4.greater(a, ZERO));

export class Routine extends PlainRoutine {
  constructor(parameters: number) {
    super(lanes, parameters);
  }

  /** So many floats that follow each other at each of four addresses, as one value each. */
  gather(addresses: readonly Code[], offset: number, count: number): Vector {
    if (count <= 0) return [];
    const rows = this.keepAll(addresses.map((address) => f32x4.load(address, offset)));
    return [
      ...this.keepAll(this.transposed(rows).slice(0, count)),
      ...this.gather(addresses, offset + WIDTH, count - LANES),
    ];
  }

  /** The reverse of `gather`, in whole groups of four floats, the last padded with zeros. It may merge them with the old. */
  scatter(addresses: readonly Code[], offset: number, values: Vector, merge = (_: Code, row: Code) => row): void {
    if (values.length === 0) return;
    const rows = this.transposed(this.keepAll([...values, ZERO, ZERO, ZERO].slice(0, LANES)));
    addresses.forEach((address, lane) =>
      this.storeAll(address, offset, [merge(f32x4.load(address, offset), rows[lane])]),
    );
    this.scatter(addresses, offset + WIDTH, values.slice(LANES), merge);
  }

  private transposed([a, b, c, d]: Vector): Vector {
    const { lows, highs } = f32x4;
    const [first, second, third, fourth] = this.keepAll([lows(a, c), lows(b, d), highs(a, c), highs(b, d)]);
    return [lows(first, second), highs(first, second), lows(third, fourth), highs(third, fourth)];
  }
}
