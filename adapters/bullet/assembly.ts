// What the routines that stand in for some of Bullet's own are written with. An address is in bytes, and a field in words.
import {
  choose,
  END,
  F32,
  f32,
  f32x4,
  I32,
  i32,
  instruction,
  local,
  repeatWhile,
  setLocal,
  unsigned,
  V128,
  when,
  type Code,
} from '../../wasm/binary.js';

const arithmetic = [0x92, 0x93, 0x94, 0x95, 0x97, 0x91, 0x8b, 0x5e, 0x5c].map((opcode) => instruction(opcode));
export const [add, subtract, multiply, divide, most, root, magnitude, exceeds, differ] = arithmetic;
export const [times, isBelow, both] = [0x6c, 0x49, 0x71].map((opcode) => instruction(opcode));
export const number = f32.of;
/** Of two floats above 0. Their bits are in the same order, and compare without a branch. */
export function least(a: Code, b: Code): Code {
  const [first, second] = [a, b].map((value) => instruction(0xbc)(value));
  return instruction(0xbe)(choose(isBelow(first, second), first, second));
}

const LOOP = [0x03, 0x40];
const [LOAD, STORE] = [0x2a, 0x38];
const access = (opcode: number, word: number, ...operands: Code[]): Code =>
  instruction(opcode, 2, ...unsigned(4 * word))(...operands);

export const float = (address: Code, word: number): Code => access(LOAD, word, address);
export const integer = (address: Code, word: number): Code => i32.load(address, 4 * word);
export const store = (address: Code, word: number, value: Code): Code => access(STORE, word, address, value);
export const set = ([, index]: Code, value: Code): Code => setLocal(index, value);
export const sum = (terms: Code[]): Code => terms.reduce((total, term) => add(total, term));
export const XYZ = [0, 1, 2];

/** Runs a body with `item` at each address from where it points up to `end`. */
export const forEach = (item: Code, end: Code, stride: Code, ...body: Code[]): Code =>
  when(isBelow(item, end), LOOP, ...body, set(item, i32.add(item, stride)), repeatWhile(isBelow(item, end)));

/** Hands out a function's arguments, which are all integers, and its locals. */
export class Locals {
  readonly given: Code[];
  readonly types: number[] = [];

  constructor(count: number) {
    this.given = Array.from({ length: count }, (_, i) => local(i));
  }

  take(type: number, count: number): Code[] {
    return Array.from({ length: count }, () => local(this.given.length + this.types.push(type) - 1));
  }
}

/** One value of the processor's vector unit, or else three floats. */
export type Vector = Code[];

/** The arithmetic of vectors. It gives the same bits with SIMD as without. */
export interface Vectors {
  local(): Vector;
  set(target: Vector, value: Vector): Code;
  load(address: Code, word: number): Vector;
  store(address: Code, word: number, value: Vector): Code;
  /** The same float along each axis. */
  spread(value: Code): Vector;
  sum(terms: Vector[]): Vector;
  multiply(a: Vector, b: Vector): Vector;
  /** The sum of the three components of a local. */
  total(vector: Vector): Code;
}

export function vectorsOf(locals: Locals, hasSimd: boolean): Vectors {
  const lanes = hasSimd ? [0] : XYZ;
  const [plus, by] = hasSimd ? [f32x4.add, f32x4.mul] : [add, multiply];
  return {
    local: () => locals.take(hasSimd ? V128 : F32, lanes.length),
    set: (target, value) => lanes.flatMap((k) => set(target[k], value[k])),
    load: (address, word) => lanes.map((k) => (hasSimd ? f32x4.load(address, 4 * word) : float(address, word + k))),
    store: (address, word, value) =>
      lanes.flatMap((k) => (hasSimd ? f32x4.store(address, 4 * word, value[k]) : store(address, word + k, value[k]))),
    spread: (value) => lanes.map(() => (hasSimd ? f32x4.splat(value) : value)),
    sum: (terms) => lanes.map((k) => terms.map((term) => term[k]).reduce((total, term) => plus(total, term))),
    multiply: (a, b) => lanes.map((k) => by(a[k], b[k])),
    total: (vector) => sum(hasSimd ? XYZ.map((k) => instruction(0xfd, 31, k)(vector[0])) : vector),
  };
}

export const [OWN, NOTIFY] = [0, 1];

/** A function that takes the place of one of Bullet's. It can call `OWN`, which is that one, and `NOTIFY`, with the same arguments. */
export interface Routine {
  readonly locals: Locals;
  readonly results: readonly number[];
  readonly code: Code;
}

/** Besides those functions and Bullet's memory, the module imports global 0, an integer. */
export function assemble({ locals, results, code }: Routine): Uint8Array<ArrayBuffer> {
  const sized = (bytes: Code): Code => [...unsigned(bytes.length), ...bytes];
  const name = (text: string): Code => sized([...Buffer.from(text)]);
  const imports = Object.entries({ own: [0, 0], notify: [0, 0], memory: [2, 0, 0], table: [3, I32, 1] });
  const declared = [locals.types.length, ...locals.types.flatMap((type) => [1, type])];
  const sections = {
    types: [1, ...sized([1, 0x60, ...sized(locals.given.map(() => I32)), ...sized(results)])],
    imports: [
      2,
      ...sized([imports.length, ...imports.flatMap(([key, kind]) => [...name('bullet'), ...name(key), ...kind])]),
    ],
    functions: [3, ...sized([1, 0])],
    exports: [7, ...sized([1, ...name('routine'), 0, NOTIFY + 1])],
    code: [10, ...sized([1, ...sized([...declared, ...code, END])])],
  };
  return Uint8Array.from([...Buffer.from('\0asm'), 1, 0, 0, 0, ...Object.values(sections).flat()]);
}
