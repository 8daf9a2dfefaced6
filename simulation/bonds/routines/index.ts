import { moduleOf } from '../../../wasm/modules.js';
import * as bodies from './bodies.js';
import * as bonds from './bonds.js';
import * as cholesky from './cholesky.js';
import * as gaussSeidel from './gauss-seidel.js';

const WRITERS = {
  ...bodies,
  ...bonds,
  ...cholesky,
  ...gaussSeidel,
};

/** Each takes the addresses at which a list begins and ends. */
export type Routines = Record<keyof typeof WRITERS, (from: number, to: number) => void>;

let compiled: WebAssembly.Module | undefined;

export function routinesOn(memory: WebAssembly.Memory): Routines {
  compiled ??= moduleOf(Object.fromEntries(Object.entries(WRITERS).map(([name, write]) => [name, write()])));
  return new WebAssembly.Instance(compiled, { engine: { memory } }).exports as Routines;
}
