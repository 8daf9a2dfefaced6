import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Engine, SolverOverrides } from '../adapters/engine.js';
import { keepingLoopAlive } from '../adapters/keep-alive.js';
import { commonSettings } from '../adapters/settings.js';
import { check } from '../formats/check.js';
import { isMapping, valueAt, type KeyPath, type Mapping } from '../formats/key-path.js';
import { InputError, suggest } from '../model/errors.js';
import type { Loading } from '../model/loading.js';
import { option } from '../model/option-names.js';
import type * as z from 'zod';

const BUILT_IN: Record<string, () => Promise<{ default: unknown }>> = {
  bullet: () => import('../adapters/bullet/index.js'),
  rapier: () => import('../adapters/rapier/index.js'),
  dem: () => import('../adapters/dem/index.js'),
};

export const BUILT_IN_NAMES: readonly string[] = Object.keys(BUILT_IN);
/** It runs the experiments whose joints have a stiffness, and no others. */
export const JOINT_ENGINE = 'dem';
/** Those for rigid joints, which a study runs unless it is told otherwise. */
export const ENGINE_NAMES: readonly string[] = BUILT_IN_NAMES.filter((name) => name !== JOINT_ENGINE);

/** For a run that names none. docs/engines.md gives the measurements behind the choice. */
export const DEFAULT_ENGINES: Record<Loading['kind'], string> = {
  rest: 'rapier',
  tilt: 'rapier',
  push: 'rapier',
  shake: 'bullet',
};
/** It has every feature of rigid joints. */
export const FALLBACK_ENGINE = 'bullet';

/** The built-in engine whose own settings stand among these keys of `solver`, if only one engine's do. */
export function soleOwner(keys: readonly string[]): string | undefined {
  const owners = ENGINE_NAMES.filter((name) => keys.includes(name));
  return owners.length === 1 ? owners[0] : undefined;
}

const ENGINE_MEMBERS = ['name', 'version', 'features', 'settings', 'resolveSettings', 'createWorld'] as const;

/** A built-in engine's name, or a module's absolute path: either means the same in any thread and any folder. */
export function locateEngine(nameOrModulePath: string, place = option('engine')): string {
  const name = nameOrModulePath.toLowerCase();
  if (BUILT_IN_NAMES.includes(name)) return name;
  if (!/[\\/]|\.[cm]?[jt]s$/.test(nameOrModulePath)) {
    throw new InputError(
      place,
      `no engine is named "${nameOrModulePath}"`,
      `${suggest(name, BUILT_IN_NAMES)} For your own, give its module's path.`,
    );
  }
  if (!existsSync(nameOrModulePath)) throw new InputError(nameOrModulePath, 'no such engine module', 'Check the path.');
  return resolve(nameOrModulePath);
}

export async function loadEngine(nameOrModulePath: string): Promise<Engine> {
  const location = locateEngine(nameOrModulePath);
  if (BUILT_IN_NAMES.includes(location)) return (await BUILT_IN[location]()).default as Engine;
  const module = await keepingLoopAlive(import(pathToFileURL(location).href)).catch((error: Error) => {
    throw new InputError(nameOrModulePath, `the engine module does not load: ${error.message}`, 'Mend the module.');
  });
  const missing = ENGINE_MEMBERS.filter((member) => module.default?.[member] === undefined);
  if (missing.length > 0) {
    throw new InputError(
      nameOrModulePath,
      `its default export is not an Engine, for it lacks ${missing.join(', ')}`,
      'See docs/own-engine.md.',
    );
  }
  const { name } = module.default;
  // Its name is a key under `solver`, and a step of a path.
  if (!/^[a-z][\w-]*$/i.test(name) || name in commonSettings.shape)
    throw new InputError(
      nameOrModulePath,
      `an engine cannot be named "${name}"`,
      "Take one word that is not a shared setting's name.",
    );
  return module.default;
}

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
