import type Types from 'ammojs-typed/wasm';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { RETURN } from '../../wasm/binary.js';
import { keepingLoopAlive } from '../keep-alive.js';
import { assemble } from './assembly.js';
import { CLOCK, DISPATCHER, expectLayout, GLOBAL, PROFILER, VIRTUAL } from './layout.js';
import { skipStillPairs } from './near-callback.js';
import { ITERATION_ARGUMENTS, roundConeIteration } from './round-cone.js';

/** The views are replaced when the heap grows, so keep none across a call into Bullet. */
export type Ammo = typeof Types & {
  addFunction(callback: () => void, signature: string): number;
  functions: WebAssembly.Table;
  memory: WebAssembly.Memory;
};

export const wordOf = (ammo: Ammo, object: unknown): number => ammo.getPointer(object) >> 2;

const require = createRequire(import.meta.url);
let compiled: Record<'bullet' | 'iteration' | 'nearCallback', WebAssembly.Module> | undefined;

const NO_OPERATION = 0x01;

/** Bullet's timing of itself, which nobody reads, takes a quarter of a lone block's step. */
function withoutProfiler(binary: Buffer<ArrayBuffer>): Buffer<ArrayBuffer> {
  for (const start of PROFILER.map((hex) => Buffer.from(hex, 'hex'))) {
    const at = binary.indexOf(start);
    expectLayout("the count of a profiler's function", Number(at >= 0 && at === binary.lastIndexOf(start)), 1);
    binary.set([...RETURN, NO_OPERATION], at);
  }
  return binary;
}

function compile(): NonNullable<typeof compiled> {
  const withSimd = assemble(roundConeIteration(true));
  return {
    bullet: new WebAssembly.Module(withoutProfiler(readFileSync(require.resolve('ammojs-typed/ammo.wasm.wasm')))),
    iteration: new WebAssembly.Module(WebAssembly.validate(withSimd) ? withSimd : assemble(roundConeIteration(false))),
    nearCallback: new WebAssembly.Module(assemble(skipStillPairs())),
  };
}

/** Compiles once a thread. Each instance has a heap of its own. */
async function instantiate(): Promise<Ammo> {
  const module = (compiled ??= compile()).bullet;
  let exported: unknown[] = [];
  const instantiateWasm = (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): object => {
    // Only the profiler asks for the time.
    imports[CLOCK.module][CLOCK.name] = () => 0;
    void WebAssembly.instantiate(module, imports).then((instance) => {
      exported = Object.values(instance.exports);
      receive(instance);
    });
    return {};
  };
  // The loader assigns to `this`, and prints what it then throws.
  const ammo = await keepingLoopAlive<Ammo>(
    require('ammojs-typed/wasm').call({}, { instantiateWasm, printErr: () => {} }),
  );
  const [functions, memory] = [WebAssembly.Table, WebAssembly.Memory].map((kind) =>
    exported.find((value) => value instanceof kind),
  );
  return Object.assign(ammo, { functions, memory });
}

const usedBytes = (ammo: Ammo): number => ammo.HEAP32[GLOBAL.endOfHeap];

/** A heap cannot shrink, so only a small one is worth keeping for the next world. */
const LARGEST_KEPT_HEAP = 64 * 2 ** 20;
const idle: Heap[] = [];

/** One world's Bullet. Bullet has no snapshots, but a copy of the used heap is one, and wiping it frees everything. */
export class Heap implements Disposable {
  /** Called in each substep, once Bullet has found the contacts and before it solves them. */
  beforeSolving = (): void => {};
  /** Called with the ids of two bodies, before Bullet seeks their contacts afresh. */
  beforeSearching: (first: number, second: number) => void = () => {};
  /** After a trap, the stack pointer, which is outside the heap, is no longer where it was. */
  trapped = false;
  /** The word of the solver's virtual functions, and the address of one that can stand there. */
  private readonly virtuals: number;
  private readonly roundCone: number;
  private nearCallback?: number;
  private readonly table = new WebAssembly.Global({ value: 'i32', mutable: true });
  private readonly blank: Uint8Array;

  private constructor(readonly ammo: Ammo) {
    expectLayout('the contact breaking threshold', ammo.HEAPF32[GLOBAL.contactBreakingThreshold], 0.02);
    const probe = ammo._malloc(1);
    expectLayout('the end of the heap, from the first allocation', Math.floor((usedBytes(ammo) - probe) / 2 ** 16), 0);
    const solver = new ammo.btSequentialImpulseConstraintSolver();
    this.virtuals = ammo.HEAP32[wordOf(ammo, solver)] >> 2;
    ammo.destroy(solver);
    const iteration = ammo.functions.get(ammo.HEAP32[this.virtuals + VIRTUAL.solveSingleIteration]);
    expectLayout("the count of an iteration's arguments", iteration.length, ITERATION_ARGUMENTS);
    // These functions' addresses are the same in every instance, so a snapshot may hold them.
    this.roundCone = ammo.addFunction(this.standIn(compiled!.iteration, iteration), 'fiiiiiiiiii');
    ammo.HEAP32[this.virtuals + VIRTUAL.prepareSolve] = ammo.addFunction(() => this.beforeSolving(), 'viii');
    // The bindings allocate a buffer with their first hull. It must be in every heap, so that addresses agree.
    ammo.destroy(new ammo.btConvexHullShape());
    this.blank = this.save();
  }

  static async take(): Promise<Heap> {
    return idle.pop() ?? new Heap(await instantiate());
  }

  useRoundCone(): void {
    this.ammo.HEAP32[this.virtuals + VIRTUAL.solveSingleIteration] = this.roundCone;
  }

  /** `table` is the word at which `skipStillPairs` finds what it must know of each body. */
  skipStillPairs(dispatcher: Types.btDispatcher, table: number): void {
    const { ammo } = this;
    const at = wordOf(ammo, dispatcher) + DISPATCHER.nearCallback;
    const own = ammo.functions.get(ammo.HEAP32[at]);
    expectLayout("the count of the near callback's arguments", own.length, 3);
    // It is the last function that an instance is given, and so has the same address in all.
    ammo.HEAP32[at] = this.nearCallback ??= ammo.addFunction(this.standIn(compiled!.nearCallback, own), 'viii');
    this.table.value = 4 * table;
  }

  private standIn(module: WebAssembly.Module, own: () => void): () => void {
    const bullet = {
      own,
      notify: (a: number, b: number) => this.beforeSearching(a, b),
      memory: this.ammo.memory,
      table: this.table,
    };
    return new WebAssembly.Instance(module, { bullet }).exports.routine as () => void;
  }

  save(): Uint8Array {
    return this.ammo.HEAPU8.slice(0, usedBytes(this.ammo));
  }

  restore(snapshot: Uint8Array): void {
    const { ammo } = this;
    if (snapshot.length > ammo.HEAPU8.length) ammo._malloc(snapshot.length - usedBytes(ammo));
    while (snapshot.length > ammo.HEAPU8.length)
      if (!ammo._malloc(2 ** 20)) throw new Error('Bullet is out of memory.');
    ammo.HEAPU8.fill(0, snapshot.length, usedBytes(ammo)).set(snapshot);
  }

  [Symbol.dispose](): void {
    if (this.trapped || idle.length > 0 || this.ammo.HEAPU8.length > LARGEST_KEPT_HEAP) return;
    this.restore(this.blank);
    this.beforeSolving = this.beforeSearching = () => {};
    idle.push(this);
  }
}
