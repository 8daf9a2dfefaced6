import type * as Api from '@dimforge/rapier3d-simd-compat';
import { createRequire } from 'node:module';

import { keepingLoopAlive } from '../keep-alive.js';

export type Rapier = typeof Api;

/** The smallest module that uses a SIMD instruction. */
const SIMD_PROBE = Uint8Array.from(
  Buffer.from('0061736d010000000105016000017b030201000a0a0108004100fd0ffd620b', 'hex'),
);

export const BUILD = WebAssembly.validate(SIMD_PROBE) ? 'SIMD' : 'plain';

async function load(): Promise<Rapier> {
  const name = BUILD === 'SIMD' ? '@dimforge/rapier3d-simd-compat' : '@dimforge/rapier3d-compat';
  const rapier: Rapier = createRequire(import.meta.url)(name);
  await keepingLoopAlive(rapier.init());
  return rapier;
}

let loaded: Promise<Rapier> | undefined;
export const loadRapier = (): Promise<Rapier> => (loaded ??= load());
