import { existsSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { readDocument } from '../formats/document.js';
import { checkStudy, type StudyFile } from '../formats/study-file.js';
import { InputError, isInputError, suggest } from '../model/errors.js';
import { loadEngine, locateEngine } from '../studies/engines.js';
import { checkPreset, readSettings } from '../studies/prepare.js';
import type { Assignment } from '../studies/paths.js';
import { BUILT_IN_STUDIES } from './built-in.js';
import { openCase, type Case } from './cases.js';
import { tunedParameters, type TunedParameter } from './parameters.js';

/** What the flags of the same names choose, over the study's own. */
export interface StudyChoices {
  readonly engine?: string;
  readonly preset?: string;
  readonly set?: readonly Assignment[];
  readonly settings?: readonly string[];
  readonly budget?: number;
  readonly seed?: number;
  readonly errorLimit?: number;
}

/** A study that has been checked, and is ready to run. */
export interface Study extends Pick<StudyFile, 'budget' | 'seed' | 'population' | 'errorLimit'> {
  readonly name: string;
  readonly engine: { readonly name: string; readonly version: string };
  readonly parameters: readonly TunedParameter[];
  readonly fit: readonly Case[];
  readonly heldOut: readonly Case[];
  /** The values of the settings file that it starts from. */
  readonly inherited: Readonly<Record<string, unknown>>;
}

const DEFAULT_ENGINE = 'rapier';

/** A built-in study's name wins over a file of that name. */
export async function openStudy(nameOrFile: string, choices: StudyChoices = {}): Promise<Study> {
  const file = await readStudy(nameOrFile);
  const folder = dirname(nameOrFile);
  const named = choices.engine ?? engineOf(file, folder);
  const settings = await readSettings(choices.settings, named ? [named] : undefined);
  const engine = named ?? settings[0]?.engine ?? DEFAULT_ENGINE;
  const preset = choices.preset ?? (file.preset && checkPreset(file.preset, file.placeOf(['preset'])));
  const cases: Record<'fit' | 'heldOut', Case[]> = { fit: [], heldOut: [] };
  for (const group of ['fit', 'heldOut'] as const)
    for (const index of file[group].keys())
      cases[group].push(await openCase(file, [group, index], folder, { engine, preset, settings, set: choices.set }));

  const { name, version } = await loadEngine(engine);
  const { budget = file.budget, seed = file.seed, errorLimit = file.errorLimit } = choices;
  return {
    name: basename(nameOrFile, extname(nameOrFile)),
    engine: { name, version },
    parameters: await tunedParameters(file, name, cases.fit, cases.heldOut),
    ...cases,
    inherited: settings.find((each) => each.engine === name)?.set ?? {},
    budget,
    seed,
    errorLimit,
    population: file.population,
  };
}

async function readStudy(nameOrFile: string): Promise<StudyFile> {
  const names = Object.keys(BUILT_IN_STUDIES);
  if (names.includes(nameOrFile))
    return checkStudy({
      data: BUILT_IN_STUDIES[nameOrFile].study(),
      placeOf: (path) => `${nameOrFile}: ${path.join('.')}`,
    });
  if (!/[./\\]/.test(nameOrFile) && !existsSync(nameOrFile))
    throw new InputError(`"${nameOrFile}" is neither a built-in study nor a file. ${suggest(nameOrFile, names)}`);
  return checkStudy(await readDocument(nameOrFile, ['study']));
}

/** A module's path starts from the study's folder. */
function engineOf({ engine, placeOf }: StudyFile, folder: string): string | undefined {
  try {
    return engine && locateEngine(/[./\\]/.test(engine) ? resolve(folder, engine) : engine);
  } catch (error) {
    throw isInputError(error) ? new InputError(`${placeOf(['engine'])}: ${error.message}`) : error;
  }
}
