// WebAssembly's instructions, as the bytes of its binary format.

export type Code = readonly number[];

export function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [0x80 | (value & 0x7f), ...unsigned(value >>> 7)];
}

function signed(value: number): number[] {
  return value >= -0x40 && value < 0x40 ? [value & 0x7f] : [0x80 | (value & 0x7f), ...signed(value >> 7)];
}

/** An instruction, after the code that gives its operands. */
export const instruction =
  (...opcode: number[]) =>
  (...operands: Code[]): Code =>
    ([] as Code).concat(...operands, opcode);
const onLanes = (opcode: number): ReturnType<typeof instruction> => instruction(0xfd, ...unsigned(opcode));
const shuffle = (...lanes: number[]): ReturnType<typeof instruction> =>
  instruction(0xfd, 13, ...lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)));
const floatBytes = (value: number): number[] => [...new Uint8Array(Float32Array.of(value).buffer)];

export const [I32, F32, F64, V128] = [0x7f, 0x7d, 0x7c, 0x7b];
export const [UNREACHABLE, END] = [0x00, 0x0b];
export const RETURN: Code = [0x0f];

export const local = (index: number): Code => [0x20, ...unsigned(index)];
export const setLocal = (index: number, value: Code = []): Code => [...value, 0x21, ...unsigned(index)];
export const teeLocal = (index: number, value: Code = []): Code => [...value, 0x22, ...unsigned(index)];
export const global = (index: number): Code => [0x23, index];
export const when = (condition: Code, ...body: Code[]): Code => [...condition, 0x04, 0x40, ...body.flat(), END];
export const choose = (condition: Code, then: Code, otherwise: Code): Code => [
  ...then,
  ...otherwise,
  ...condition,
  0x1b,
];
/** Leaves the block that lies so many outside the present one. */
export const leaveWhen = (condition: Code, depth: number): Code => [...condition, 0x0d, depth];
/** The end of a loop. */
export const repeatWhile = (condition: Code): Code => [...condition, 0x0d, 0, END];
export const call = (index: number, ...operands: Code[]): Code => instruction(0x10, ...unsigned(index))(...operands);
export const callIndirect = (type: number, table: number, ...operands: Code[]): Code =>
  instruction(0x11, type, table)(...operands);

export const i32 = {
  of: (value: number): Code => [0x41, ...signed(value)],
  load: (address: Code, offset: number): Code => [...address, 0x28, 2, ...unsigned(offset)],
  loadByte: (address: Code, offset: number): Code => [...address, 0x2d, 0, ...unsigned(offset)],
  store: (address: Code, offset: number, value: Code): Code => [...address, ...value, 0x36, 2, ...unsigned(offset)],
  isZero: instruction(0x45),
  equal: instruction(0x46),
  differ: instruction(0x47),
  /** These three take no sign. */
  above: instruction(0x4b),
  below: instruction(0x49),
  atLeast: instruction(0x4f),
  times: instruction(0x6c),
  and: instruction(0x71),
  or: instruction(0x72),
  shiftLeft: instruction(0x74),
  add: instruction(0x6a),
  sub: instruction(0x6b),
};

export const f32 = {
  of: (value: number): Code => [0x43, ...floatBytes(value)],
  load: (address: Code, offset: number): Code => [...address, 0x2a, 2, ...unsigned(offset)],
  greater: instruction(0x5e),
  atMost: instruction(0x5f),
  add: instruction(0x92),
};

export const f64 = {
  type: F64,
  width: 8,
  of: (value: number): Code => [0x44, ...new Uint8Array(Float64Array.of(value).buffer)],
  load: (address: Code, offset = 0): Code => [...address, 0x2b, 3, ...unsigned(offset)],
  store: (address: Code, offset: number, value: Code): Code =>
    instruction(0x39, 3, ...unsigned(offset))(address, value),
  greater: instruction(0x64),
  /** The second, where the first is not a number. */
  larger: (a: Code, b: Code): Code => choose(instruction(0x64)(a, b), a, b),
  abs: instruction(0x99),
  negate: instruction(0x9a),
  sqrt: instruction(0x9f),
  add: instruction(0xa0),
  sub: instruction(0xa1),
  mul: instruction(0xa2),
  div: instruction(0xa3),
  min: instruction(0xa4),
};

/** Four floats at once. A comparison gives a mask. */
export const f32x4 = {
  type: V128,
  width: 16,
  of: (value: number, last = value): Code => [0xfd, 0x0c, ...[value, value, value, last].flatMap(floatBytes)],
  load: (address: Code, offset = 0): Code => [...address, 0xfd, 0x00, 4, ...unsigned(offset)],
  store: (address: Code, offset: number, value: Code): Code => [
    ...address,
    ...value,
    0xfd,
    0x0b,
    4,
    ...unsigned(offset),
  ],
  loadOne: (address: Code, offset: number): Code => [...address, 0xfd, 0x09, 2, ...unsigned(offset)],
  splat: onLanes(19),
  lane: (value: Code, index: number): Code => [...value, 0xfd, 31, index],
  /** The first two lanes of both, by turns, and the last two. */
  lows: shuffle(0, 4, 1, 5),
  highs: shuffle(2, 6, 3, 7),
  /** Masks, from lanes that hold integers. */
  holds: (value: Code, integer: Code): Code => onLanes(55)(value, onLanes(17)(integer)),
  hasHighestBit: (value: Code): Code => onLanes(172)(value, i32.of(31)),
  hasLowestBit: (value: Code): Code => onLanes(172)(onLanes(171)(value, i32.of(31)), i32.of(31)),
  /** A mask as an integer, with one bit for each lane. */
  bits: onLanes(164),
  greater: onLanes(68),
  and: onLanes(78),
  or: onLanes(80),
  /** Of the first where the mask, which comes third, is set, and of the second elsewhere. */
  select: onLanes(82),
  any: onLanes(83),
  abs: onLanes(224),
  negate: onLanes(225),
  sqrt: onLanes(227),
  add: onLanes(228),
  sub: onLanes(229),
  mul: onLanes(230),
  div: onLanes(231),
  /** Both give the first, where the second is not a number. */
  min: onLanes(234),
  max: onLanes(235),
};

/** A function whose parameters and result are integers. `locals` are the types of its other variables. */
export interface WasmFunction {
  readonly parameters: number;
  readonly locals: readonly number[];
  readonly code: Code;
}
