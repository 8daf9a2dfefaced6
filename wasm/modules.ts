// Makes a module of WebAssembly, or adds instructions to one.
import { call, END, f32, I32, i32, local, RETURN, unsigned, when, type Code, type WasmFunction } from './binary.js';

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
