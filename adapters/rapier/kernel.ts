// Rapier's bindings reach neither its contact solver nor its contact points, and both have faults that no setting
// mends. So a few instructions are added to its WebAssembly as it loads. Each is idle until its setting is on.
import { createHash } from 'node:crypto';
import { f32, f32x4, i32, type Code } from '../../wasm/binary.js';
import { asWasmFunction, withAdditions, type Insertion } from '../../wasm/modules.js';
import { TIER, Tiers } from './tiers.js';
import * as wasm from '../../wasm/binary.js';

const { local, setLocal, teeLocal, global, when, callIndirect } = wasm;

/**
 * Every number below is of this binary, the SIMD build of 0.21.0. `wasm2wat` shows its functions and their locals, and
 * worker.rs and pair_update.rs in Rapier's source say what they are.
 */
const SHA256 = '2935a533335952cf160de69186d03e8b3ad2895b65d20df1b74d197a7498bd6f';
const IMPORTED_FUNCTIONS = 29;
const FUNCTIONS = { buildHull: 88, findContacts: 359, now: 1974, step: 2643 };
const GLOBALS = {
  ownSubsteps: 3,
  watchesPairs: 4,
  remainders: 5,
  flatter: 6,
  farthestTurn: 7,
  tier: 8,
  tied: 9,
  keepsContacts: 10,
};
/** The step, the collision of two shapes, and the snapshots. Together they take seconds to optimise. */
const LARGE_FUNCTIONS = {
  32: { type: 25, parameters: 12 },
  291: { type: 124, parameters: 11 },
  359: { type: 131, parameters: 19 },
  1357: { type: 3, parameters: 2 },
  2643: { type: 76, parameters: 16 },
};
const HOOKS = { substeps: 0, afterPair: 1 };

const { of, load, loadOne, store, add, sub, mul } = f32x4;
const callHook = (hook: number, first: Code, second: Code): Code => callIndirect(0, 1, first, second, i32.of(hook));

/** Once the contacts are set up, this hands the substeps over, and tells Rapier that it has none to take. */
const handOverSubsteps: Insertion = {
  after: teeLocal(313),
  code: i32.and(
    when(global(GLOBALS.ownSubsteps), callHook(HOOKS.substeps, local(246), local(235))),
    wasm.choose(global(GLOBALS.ownSubsteps), i32.of(0), i32.of(-1)),
  ),
};

/**
 * Rapier reuses the contact of a pair that has not moved against each other, with its normal and its lever arms as they
 * stood in the ground's frame, until a body has turned by 11°. Blocks that lean over together would not feel their weight
 * shift. This finds a pair's contact again after a far smaller turn.
 */
function refreshTurnedPairs(): Insertion {
  const pair = local(49);
  const isNear = (rotation: Code, kept: number): Code => {
    const apart = sub(rotation, load(pair, kept));
    const squares = [0, 1, 2, 3].map((lane) => f32x4.lane(mul(apart, apart), lane));
    return f32.atMost(
      squares.reduce((sum, square) => f32.add(sum, square)),
      global(GLOBALS.farthestTurn),
    );
  };
  return {
    after: f32.greater(f32.of(0.98)),
    code: i32.and(i32.and(isNear(local(20), 80), isNear(local(21), 64))),
  };
}

/** Leaves every pair's contact as it is, without a look at any. */
const keepContacts: Insertion = { code: when(global(GLOBALS.keepsContacts), wasm.RETURN) };

/** How many partners of each body are listed as tied. */
export const TIE_SLOTS = 16;

/** Leaves out a pair that is listed as tied, as Rapier does one that sleeps. */
function passTiedPairs(): Insertion {
  const [first, second] = [13, 14].map((collider) => i32.load(local(collider), 48));
  const slots = i32.add(global(GLOBALS.tied), i32.times(first, i32.of(4 * TIE_SLOTS)));
  const matches = Array.from({ length: TIE_SLOTS / 4 }, (_, i) => f32x4.holds(load(slots, 16 * i), second));
  const isTied = f32x4.any(matches.reduce((a, b) => f32x4.or(a, b)));
  return {
    // The last of the step's parameters is read, before anything is asked of the pair.
    after: setLocal(142, f32.load(i32.load(local(1), 0), 0)),
    // The local holds the outcome of the pair, and 0 says that it was left out.
    code: when(global(GLOBALS.tied), when(isTied, wasm.setLocal(1, i32.of(0)), wasm.leaveWhen(i32.of(1), 6))),
  };
}

/** In Rapier's own substeps, this carries the part of a move that a position cannot hold on to the next. */
function carryRounding(): Insertion {
  const [pose, velocity, body, parameters] = [0, 2, 1, 222].map(local);
  const slot = i32.add(global(GLOBALS.remainders), i32.shiftLeft(body, i32.of(4)));
  const [position, remainder] = [load(pose, 16), load(slot)];
  const lost = (move: Code): Code => sub(move, sub(add(position, move), position));
  const move = mul(load(velocity), mul(loadOne(parameters, 16), of(1, 0)));
  return {
    after: teeLocal(
      0,
      i32.add(i32.load(i32.add(setLocal(131), local(242), i32.of(16)), 0), i32.shiftLeft(body, i32.of(6))),
    ),
    // The new position waits on the stack, while the old one is still needed.
    code: when(
      global(GLOBALS.remainders),
      store(pose, 16, [...add(position, remainder), ...store(slot, 0, lost(remainder))]),
      store(slot, 0, add(remainder, lost(move))),
    ),
  };
}

/** Parry takes two triangles for one face where the cosine of the angle between them is above this: 1.5°. */
const STOCK_FLAT = 0.99965471;
const keepFacets: Insertion = { after: f32.of(STOCK_FLAT), code: f32.add(global(GLOBALS.flatter)) };

/** Rapier's timing of itself, which nobody reads, takes a seventh of a lone block's step. An instant has three words. */
const stoppedClock: Code = [0, 4, 8].flatMap((offset) => i32.store(local(0), offset, i32.of(0)));

export function mended(binary: Buffer): Buffer<ArrayBuffer> {
  if (createHash('sha256').update(binary).digest('hex') !== SHA256)
    throw new Error("Rapier's WebAssembly is not the one expected. Install Rapier 0.21.0.");
  const afterPair = {
    // The call of Parry's `contact_manifolds`.
    after: callIndirect(59, 0, local(74)),
    code: when(global(GLOBALS.watchesPairs), callHook(HOOKS.afterPair, local(49), i32.add(local(42), i32.of(16)))),
  };
  return withAdditions(binary, {
    table: Object.keys(HOOKS).length,
    globals: Object.keys(GLOBALS).map((name) => (name === 'farthestTurn' || name === 'flatter' ? wasm.F32 : wasm.I32)),
    exports: {
      hooks: ['table', 1],
      ...Object.fromEntries(
        Object.keys(LARGE_FUNCTIONS).map((index) => [`large${index}`, ['function', Number(index)] as const]),
      ),
      ...Object.fromEntries(Object.entries(GLOBALS).map(([name, index]) => [name, ['global', index] as const])),
    },
    imported: IMPORTED_FUNCTIONS,
    insertions: {
      [FUNCTIONS.step]: [handOverSubsteps, carryRounding()],
      [FUNCTIONS.buildHull]: [keepFacets],
      [FUNCTIONS.findContacts]: [keepContacts, passTiedPairs(), refreshTurnedPairs(), afterPair],
    },
    replacements: { [FUNCTIONS.now]: stoppedClock },
    twins: {
      of: LARGE_FUNCTIONS,
      isChosen: global(GLOBALS.tier),
      prelude: when(i32.equal(global(GLOBALS.tier), i32.of(TIER.compiling)), [wasm.UNREACHABLE]),
    },
  });
}

/** What one world asks of the kernel. */
export interface Corrections {
  /** rad: the turn of either body after which a pair's contact is found again. */
  readonly reuseTurn: number;
  /** Whether to leave out the search for contacts altogether. */
  readonly keepsContacts?: boolean;
  /** The address of the bodies' remainders. */
  readonly remainders?: number;
  /** The address of the list of tied pairs. */
  readonly tied?: number;
  /** Takes a step's substeps in Rapier's place, from the addresses of its solver's context and of its group of bodies. */
  readonly substeps?: { take(context: number, group: number): void };
  /** Called when a pair's contact points have been found, with the addresses of the pair and of its relative pose. */
  readonly afterPair?: (pair: number, pose: number) => void;
}

export interface Allocation {
  readonly address: number;
  readonly size: number;
  bytes(): Uint8Array;
  free(): void;
}

type Exports = Record<keyof typeof GLOBALS, WebAssembly.Global> & {
  memory: WebAssembly.Memory;
  hooks: WebAssembly.Table;
  [large: `large${string}`]: () => void;
  __wbindgen_export3(size: number, alignment: number): number;
  __wbindgen_export2(address: number, size: number, alignment: number): void;
};

/** The additions to a running Rapier, which all the worlds of a thread share. */
export class Kernel {
  private readonly exports: Exports;
  private readonly tiers: Tiers;
  private corrections: Corrections | undefined;
  private views = { floats: new Float32Array(0), integers: new Int32Array(0) };

  constructor(instance: WebAssembly.Instance) {
    const { hooks, tier } = (this.exports = instance.exports as Exports);
    this.tiers = new Tiers(
      tier,
      Object.keys(LARGE_FUNCTIONS).map((index) => this.exports[`large${index}`]),
    );
    hooks.set(
      HOOKS.substeps,
      asWasmFunction((context, group) => this.corrections!.substeps!.take(context, group)),
    );
    hooks.set(
      HOOKS.afterPair,
      asWasmFunction((pair, pose) => this.corrections!.afterPair!(pair, pose)),
    );
  }

  /** Rapier's memory, by words of four bytes. It moves when it grows, so keep it only for the length of a hook. */
  get memory(): Kernel['views'] {
    if (this.views.floats.length > 0) return this.views;
    const { buffer } = this.exports.memory;
    return (this.views = { floats: new Float32Array(buffer), integers: new Int32Array(buffer) });
  }

  /** The exports of a module that works on Rapier's memory. */
  instantiate(module: WebAssembly.Module): unknown {
    return new WebAssembly.Instance(module, { engine: { memory: this.exports.memory } }).exports;
  }

  /** The hulls that are made from now on keep apart the facets that meet at more than this angle, rad. */
  keepFacetsBeyond(angle: number): void {
    this.exports.flatter.value = Math.max(0, Math.cos(angle) - STOCK_FLAT);
  }

  /** Zeroed bytes in Rapier's memory. */
  allocate(size: number, alignment = 16): Allocation {
    const { memory, __wbindgen_export3: allocate, __wbindgen_export2: free } = this.exports;
    const address = allocate(size, alignment) >>> 0;
    const bytes = (): Uint8Array => new Uint8Array(memory.buffer, address, size);
    bytes().fill(0);
    return { address, size, bytes, free: () => free(address, size, alignment) };
  }

  /** Call before each step. */
  use(corrections: Corrections): void {
    this.tiers.countStep();
    if (corrections === this.corrections) return;
    const { ownSubsteps, watchesPairs, remainders, tied, farthestTurn, keepsContacts } = this.exports;
    this.corrections = corrections;
    ownSubsteps.value = corrections.substeps !== undefined;
    remainders.value = corrections.remainders ?? 0;
    tied.value = corrections.tied ?? 0;
    keepsContacts.value = corrections.keepsContacts ?? false;
    watchesPairs.value = corrections.afterPair !== undefined;
    // Between two quaternions, squared.
    farthestTurn.value = (2 * Math.sin(corrections.reuseTurn / 4)) ** 2;
  }
}
