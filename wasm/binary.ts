// As much of WebAssembly's binary format as it takes to add instructions to a module.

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

const PREAMBLE = Buffer.from('\0asm\x01\0\0\0');
const SECTION = { type: 1, import: 2, function: 3, table: 4, global: 6, export: 7, code: 10 };
const EXPORT_KIND = { function: 0, table: 1, memory: 2, global: 3 };

/** It goes after a run of code that its function has exactly once, or else at its start, and leaves the stack as it finds it. */
export interface Insertion {
  readonly after?: Code;
  readonly code: Code;
}

export interface Additions {
  /** The size of one more table of functions. */
  readonly table: number;
  /** The types of more globals. They start at zero. */
  readonly globals: readonly number[];
  readonly exports: Readonly<Record<string, readonly [keyof typeof EXPORT_KIND, number]>>;
  /** How many functions the module imports. Their indices come before those of its own. */
  readonly imported: number;
  /** By a function's index. */
  readonly insertions: Readonly<Record<number, readonly Insertion[]>>;
  /** Code that takes the place of a function's own, by its index. It has no locals. */
  readonly replacements: Readonly<Record<number, Code>>;
  /**
   * Functions that get a twin, by index, with the index of their type and the number of their parameters. A call goes to
   * the twin where `isChosen` holds, and the twin starts with `prelude`.
   */
  readonly twins: {
    readonly of: Readonly<Record<number, { readonly type: number; readonly parameters: number }>>;
    readonly isChosen: Code;
    readonly prelude: Code;
  };
}

/** Returns the number at a place, and the place after it. */
function numberAt(bytes: Buffer, from: number): [number, number] {
  let [value, at] = [0, from];
  do value += (bytes[at] & 0x7f) << (7 * (at - from));
  while (bytes[at++] & 0x80);
  return [value, at];
}

/** Returns a number, and the bytes after it. */
function takeNumber(bytes: Buffer): [number, Buffer] {
  const [value, end] = numberAt(bytes, 0);
  return [value, bytes.subarray(end)];
}

/** Returns a run of bytes that has its length before it, and the bytes after it. */
function takeSized(bytes: Buffer): [Buffer, Buffer] {
  const [size, rest] = takeNumber(bytes);
  return [rest.subarray(0, size), rest.subarray(size)];
}

const join = (parts: (Buffer | Code)[]): Buffer<ArrayBuffer> =>
  Buffer.concat(parts.map((p) => ('buffer' in p ? p : Buffer.from(p))));
const sized = (bytes: Buffer): Buffer[] => [Buffer.from(unsigned(bytes.length)), bytes];

function appended(vector: Buffer, entries: Code[]): Buffer {
  const [count, rest] = takeNumber(vector);
  return join([unsigned(count + entries.length), rest, ...entries]);
}

const inserted = (body: Buffer, at: number, code: Code): Buffer =>
  join([body.subarray(0, at), code, body.subarray(at)]);

function withInsertion(body: Buffer, { after, code }: Insertion): Buffer {
  if (!after) return withPrelude(body, code);
  const at = body.indexOf(Buffer.from(after));
  if (at < 0 || at !== body.lastIndexOf(Buffer.from(after))) throw new Error('A function is not as expected.');
  return inserted(body, at + after.length, code);
}

/** A body opens with its locals, as runs of a count and a type. */
function withPrelude(body: Buffer, prelude: Code): Buffer {
  const [runs, locals] = takeNumber(body);
  let code = locals;
  for (let run = 0; run < runs; run++) code = takeNumber(code)[1].subarray(1);
  return inserted(body, body.length - code.length, prelude);
}

/** A function with a twin becomes the choice between two new ones, so that no call of it has to be changed. */
function withChangedCode(section: Buffer, { imported, insertions, replacements, twins }: Additions): Buffer {
  const [count, bodies] = takeNumber(section);
  const parts: Buffer[] = [];
  const added: Buffer[] = [];
  let untouched = 0;
  for (let index = imported, at = 0; index < imported + count; index++) {
    const from = at;
    const [size, start] = numberAt(bodies, at);
    at = start + size;
    if (!insertions[index] && !replacements[index] && !twins.of[index]) continue;
    let body = bodies.subarray(start, at);
    if (replacements[index]) body = join([[0], replacements[index], [END]]);
    body = (insertions[index] ?? []).reduce(withInsertion, body);
    if (twins.of[index]) {
      const original = imported + count + added.length;
      added.push(body, withPrelude(body, twins.prelude));
      const given = Array.from({ length: twins.of[index].parameters }, (_, i) => local(i));
      body = join([[0], when(twins.isChosen, call(original + 1, ...given), RETURN), call(original, ...given), [END]]);
    }
    parts.push(bodies.subarray(untouched, from), ...sized(body));
    untouched = at;
  }
  return join([unsigned(count + added.length), ...parts, bodies.subarray(untouched), ...added.flatMap(sized)]);
}

export function withAdditions(binary: Buffer, additions: Additions): Buffer<ArrayBuffer> {
  const { table, globals, exports, twins } = additions;
  const zero = (type: number): Code => (type === I32 ? i32.of(0) : f32.of(0));
  const entries = {
    [SECTION.function]: Object.values(twins.of).flatMap(({ type }) => [unsigned(type), unsigned(type)]),
    [SECTION.table]: [[0x70, 0, table]],
    [SECTION.global]: globals.map((type) => [type, 1, ...zero(type), END]),
    [SECTION.export]: Object.entries(exports).map(([name, [kind, index]]) => [
      ...[name.length, ...Buffer.from(name)],
      ...[EXPORT_KIND[kind], ...unsigned(index)],
    ]),
  };
  const parts: (Buffer | Code)[] = [binary.subarray(0, 8)];
  for (let rest = binary.subarray(8), section; rest.length > 0;) {
    const id = rest[0];
    [section, rest] = takeSized(rest.subarray(1));
    if (id === SECTION.code) section = withChangedCode(section, additions);
    parts.push([id], ...sized(entries[id] ? appended(section, entries[id]) : section));
  }
  return join(parts);
}

/** A function whose parameters and result are integers. `locals` are the types of its other variables. */
export interface WasmFunction {
  readonly parameters: number;
  readonly locals: readonly number[];
  readonly code: Code;
}

/** A module that exports these functions, and imports `engine.memory`. */
export function moduleOf(functions: Readonly<Record<string, WasmFunction>>): WebAssembly.Module {
  const list = (items: readonly (Buffer | Code)[]): Buffer => join([unsigned(items.length), ...items]);
  const name = (text: string): Code => [text.length, ...Buffer.from(text)];
  const all = Object.values(functions);
  const sections: [number, (Buffer | Code)[]][] = [
    [SECTION.type, all.map(({ parameters }) => [0x60, parameters, ...Array<number>(parameters).fill(I32), 1, I32])],
    [SECTION.import, [[...name('engine'), ...name('memory'), EXPORT_KIND.memory, 0, 0]]],
    [SECTION.function, all.map((_, i) => [i])],
    [SECTION.export, Object.keys(functions).map((key, i) => [...name(key), EXPORT_KIND.function, i])],
    [
      SECTION.code,
      all.map(({ locals, code }) =>
        join(sized(join([unsigned(locals.length), locals.flatMap((type) => [1, type]), code, [END]]))),
      ),
    ],
  ];
  return new WebAssembly.Module(join([PREAMBLE, ...sections.flatMap(([id, items]) => [[id], ...sized(list(items))])]));
}

/** A module that imports a function of two integers and exports it. */
const RELAY = Buffer.from('0061736d0100000001060160027f7f00020701016d0166000007050101660000', 'hex');

/** A table takes only WebAssembly's own functions. */
export const asWasmFunction = (f: (a: number, b: number) => void): unknown =>
  new WebAssembly.Instance(new WebAssembly.Module(RELAY), { m: { f } }).exports.f;
