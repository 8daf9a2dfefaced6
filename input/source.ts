import { statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { check } from '../formats/check.js';
import { readDocument, type Document } from '../formats/document.js';
import { checkNesting, depthOf } from '../formats/document-limits.js';
import { isMapping, type Mapping } from '../formats/key-path.js';
import { InputError, suggest } from '../model/errors.js';
import { loadScenarios, scenarioUseSchema } from './scenario.js';
import { readStandardInput, STANDARD_INPUT } from './standard-input.js';
import * as z from 'zod';

const mapping = z.record(z.string(), z.unknown());

/** What it takes to repeat a stored result, beside its experiment. */
const repeatSchema = z.object({
  engine: z.object({ name: z.string(), version: z.string().optional() }),
  solver: mapping,
  preset: z.string().optional(),
  overrides: mapping.optional(),
  scenario: scenarioUseSchema.optional(),
});

/** An experiment as it was given, read once. Resolve it as often as needed, with other values each time. */
export interface ExperimentSource {
  /** For titles and the default folder of results. */
  readonly name: string;
  /** The scenario or the file, as typed. */
  readonly label: string;
  readonly data: Mapping;
  /** Where its relative paths start. */
  readonly folder: string;
  readonly document?: Document;
  /** Present for a `result.json`. */
  readonly repeat?: z.output<typeof repeatSchema>;
  /** The files that it names, as last read. */
  readonly cache: Map<string, { value: unknown; warnings: string[] }>;
}

/** A scenario's name, which wins over a file of that name; a file; or what a file holds. Paths start from `folder`. */
export async function openExperiment(given: string | object, folder = '.'): Promise<ExperimentSource> {
  if (given === '-') return openFile(STANDARD_INPUT, readStandardInput);
  if (typeof given === 'string') return openNamed(given, folder);
  if (!isMapping(given))
    throw new InputError(
      'experiment',
      "expected a scenario's name, the path of a file, or what such a file holds",
      'Give one of those.',
    );
  checkNesting(depthOf(given), 'experiment');
  return { name: 'experiment', label: 'experiment', data: given, folder, cache: new Map() };
}

async function openNamed(nameOrFile: string, folder: string): Promise<ExperimentSource> {
  const file = resolve(folder, nameOrFile) === resolve(nameOrFile) ? nameOrFile : resolve(folder, nameOrFile);
  if (!/[./\\]/.test(nameOrFile)) {
    const names = Object.keys(await loadScenarios());
    if (names.includes(nameOrFile))
      return { name: nameOrFile, label: nameOrFile, data: { scenario: nameOrFile }, folder, cache: new Map() };
    if (!entryAt(file))
      throw new InputError(`"${nameOrFile}"`, 'this is neither a scenario nor a file', suggest(nameOrFile, names));
  }
  const stored = join(file, 'result.json');
  return openFile(entryAt(stored) ? stored : file);
}

function entryAt(path: string): boolean {
  try {
    return Boolean(statSync(path));
  } catch {
    return false;
  }
}

async function openFile(file: string, read?: () => Promise<string>): Promise<ExperimentSource> {
  if (/\.(obj|stl|glb|gltf|ply|at2|v2|csv|xlsx)$/i.test(file)) {
    throw new InputError(
      file,
      'this is data, not an experiment',
      'Name it in an experiment file, as "file:" under blocks or "record:" under loading; see docs/files.md.',
    );
  }
  const document = await readDocument(file, ['experiment', 'result', 'comparison'], read);
  const { kind, data, placeOf } = document;
  const source = {
    name: basename(file, extname(file)),
    label: file,
    folder: dirname(file),
    document,
    cache: new Map(),
  };
  if (kind === 'experiment') return { ...source, data };
  if (kind === 'comparison')
    throw new InputError(file, 'this is a comparison of several runs', "Give the result.json in one run's subfolder.");
  if (!isMapping(data.experiment))
    throw new InputError(
      file,
      'this result holds no experiment, so it cannot be repeated',
      "Give the experiment's file.",
    );
  const repeat = check(repeatSchema, data, placeOf);
  // Every result has the same file name, and a repeat must not be written over the run that it checks.
  const original = source.name === 'result' ? (repeat.scenario?.name ?? basename(resolve(source.folder))) : source.name;
  return { ...source, name: `${original}-repeat`, data: data.experiment, repeat };
}
