import type { z } from 'zod';
import type { Engine, SolverOverrides } from '../adapters/engine.js';
import { commonSettings } from '../adapters/settings.js';
import { check } from '../formats/check.js';
import { isMapping, valueAt, type KeyPath, type Mapping } from '../formats/key-path.js';
import { ENGINE_NAMES, loadEngine } from './engines.js';

/** Later layers override earlier ones, one setting at a time. */
export function mergeOverrides(...layers: readonly Mapping[]): SolverOverrides {
  const merged: Mapping = {};
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer)))
    merged[key] = isMapping(value) && isMapping(merged[key]) ? { ...merged[key], ...value } : value;
  return merged;
}

/** A study checks thousands of runs against the same few engines. */
const schemas = new Map<string, z.ZodObject>();

/** All that may stand under `solver`: the common settings, and those of each built-in engine and of `others`. */
export async function solverSchema(others: readonly Engine[] = []): Promise<z.ZodObject> {
  const engines = [...(await Promise.all(ENGINE_NAMES.map(loadEngine))), ...others];
  const key = engines.map(({ name, version }) => `${name} ${version}`).join();
  if (!schemas.has(key)) {
    const sections = engines.map(({ name, settings }) => [name, settings.partial().strict().optional()]);
    schemas.set(key, commonSettings.partial().extend(Object.fromEntries(sections)));
  }
  return schemas.get(key)!;
}

/** Checks every engine's settings, whichever is to run. `placeOf` takes paths that start with `solver`. */
export async function checkSolver(
  solver: unknown,
  engines: readonly Engine[],
  placeOf: (path: KeyPath) => string,
): Promise<SolverOverrides> {
  if (solver === undefined || solver === null) return {};
  const schema = await solverSchema(engines);
  return onlyGiven(
    check(schema, solver, (path) => placeOf(['solver', ...path])),
    solver,
  );
}

/** A schema's defaults must not pass for the user's choices, or they would override the preset. */
function onlyGiven(parsed: Mapping, given: unknown): Mapping {
  return Object.fromEntries(
    Object.entries(parsed)
      .filter(([key]) => (valueAt(given, [key]) ?? undefined) !== undefined)
      .map(([key, value]) => [key, isMapping(value) ? onlyGiven(value, valueAt(given, [key])) : value]),
  );
}
