// Arithmetic that writes WebAssembly. A value is the code that computes it.
import type { Code } from './binary.js';

export type Vector = readonly Code[];
/** x, y, z, w */
export type Quaternion = readonly Code[];

/** The instructions for one kind of number. */
export interface NumberKind {
  /** WebAssembly's name for it, and its size in bytes. */
  readonly type: number;
  readonly width: number;
  of(value: number): Code;
  load(address: Code, offset?: number): Code;
  store(address: Code, offset: number, value: Code): Code;
  add(a: Code, b: Code): Code;
  sub(a: Code, b: Code): Code;
  mul(a: Code, b: Code): Code;
  negate(a: Code): Code;
}

/** Its functions may be taken out of it. */
export class Arithmetic {
  /** Sums and products leave these two out, so sparse vectors cost only what they hold. */
  readonly ZERO: Code;
  readonly ONE: Code;

  constructor(readonly kind: NumberKind) {
    [this.ZERO, this.ONE] = [kind.of(0), kind.of(1)];
  }

  plus = (...terms: Code[]): Code =>
    terms.reduce((a, b) => (a === this.ZERO ? b : b === this.ZERO ? a : this.kind.add(a, b)), this.ZERO);

  minus = (a: Code, b: Code): Code =>
    b === this.ZERO ? a : a === this.ZERO ? this.kind.negate(b) : this.kind.sub(a, b);

  times = (a: Code, b: Code): Code => {
    const { ZERO, ONE } = this;
    return a === ZERO || b === ZERO ? ZERO : a === ONE ? b : b === ONE ? a : this.kind.mul(a, b);
  };

  sum = (a: Vector, b: Vector): Vector => a.map((part, i) => this.plus(part, b[i]));
  difference = (a: Vector, b: Vector): Vector => a.map((part, i) => this.minus(part, b[i]));
  product = (a: Vector, b: Vector): Vector => a.map((part, i) => this.times(part, b[i]));
  scaled = (a: Vector, by: Code): Vector => a.map((part) => this.times(part, by));
  /** The second may be the longer. */
  dot = (a: Vector, b: Vector): Code => this.plus(...this.product(a, b));

  cross = (a: Vector, b: Vector): Vector =>
    [1, 2, 0].map((j) => this.minus(this.times(a[j], b[(j + 1) % 3]), this.times(a[(j + 1) % 3], b[j])));

  /** The vectors, each times its weight, added up. */
  combination = (vectors: readonly Vector[], weights: Vector): Vector =>
    vectors.map((vector, i) => this.scaled(vector, weights[i])).reduce(this.sum);

  compose = (a: Quaternion, b: Quaternion): Quaternion => {
    const { sum, scaled, cross, minus, times, dot } = this;
    return [
      ...sum(sum(scaled(b.slice(0, 3), a[3]), scaled(a.slice(0, 3), b[3])), cross(a, b)),
      minus(times(a[3], b[3]), dot(a.slice(0, 3), b)),
    ];
  };

  /** The axes of a space of so many dimensions. */
  units = (length: number): Vector[] =>
    Array.from({ length }, (_, axis) => Array.from({ length }, (_, i) => (i === axis ? this.ONE : this.ZERO)));

  /** So many values that follow each other in memory. */
  loadAll = (address: Code, offset: number, count: number): Vector =>
    Array.from({ length: count }, (_, i) => this.kind.load(address, offset + this.kind.width * i));
}
