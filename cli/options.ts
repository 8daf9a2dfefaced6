import { InvalidArgumentError, Option } from 'commander';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';

const MOST_JOBS = 1024;

/** For an option that may be given many times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** For an option that takes `a,b`, and may be given many times. */
export function commaList(value: string, earlier: string[] = []): string[] {
  const items = value.split(',').map((item) => item.trim());
  if (items.includes('')) throw new InvalidArgumentError('Give names with commas between them.');
  return [...new Set([...earlier, ...items])];
}

export function positiveNumber(text: string): number {
  const value = Number(text);
  if (!(value > 0 && value < Infinity)) throw new InvalidArgumentError('Give a number above 0.');
  return value;
}

export const wholeNumber =
  (least: number, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };

export const EXPERIMENT = "a scenario's name, a YAML or JSON file, or a result.json to repeat";
const ENGINE = "bullet, rapier, or the path of an engine's module";
const PRESET = 'draft, standard (the default), fine, stock, han or wang';

export const engineOption = (): Option => new Option('--engine <name>', ENGINE);
export const enginesOption = (): Option =>
  new Option('--engine <list>', `${ENGINE}; all built-in engines by default`).argParser(commaList);

export const presetOption = (): Option => new Option('--preset <name>', `the solver settings to start from: ${PRESET}`);
export const presetsOption = (): Option =>
  new Option('--preset <list>', `the solver settings to start from, a run for each: ${PRESET}`).argParser(commaList);

export const setOption = (): Option =>
  new Option(
    '--set <path=value>',
    "a scenario's parameter (width=0.4), a place in the file (materials.stone.friction=0.6) or a solver setting (solver.erp=0.8); may be repeated",
  ).argParser(repeated);

export const settingsOption = (): Option =>
  new Option('--settings <file>', 'what calibrate wrote; may be given once for each engine').argParser(repeated);

export const outOption = (): Option => new Option('--out <dir>', 'where all files go; out/<name> by default');

export const jobsOption = (): Option =>
  new Option('--jobs <n>', 'worker threads')
    .argParser(wholeNumber(1, MOST_JOBS))
    .default(availableParallelism(), 'all cores');

export const timeoutOption = (): Option =>
  new Option('--timeout <seconds>', 'stop a run that takes longer, and record it as failed').argParser(positiveNumber);

export const jsonOption = (): Option => new Option('--json', 'print one JSON document, and nothing else');

export const outFolder = (options: { out?: string }, name: string): string => options.out ?? join('out', name);
