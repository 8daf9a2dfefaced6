import * as z from 'zod';
import { EXPORT_FORMATS, type ExportFormat } from '../execution/exports.js';
import { check, rule } from '../formats/check.js';
import { readingOptionsSchema } from '../formats/records/options.js';
import type { Settings } from '../formats/settings-file.js';
import { MOST_TRIALS } from '../formats/study-file.js';
import { parseAssignments, type Assignment } from '../input/assignments.js';
import { InputError } from '../model/errors.js';
import { option, pathOption } from '../model/option-names.js';

export interface ReadOptions {
  /** Values for paths: `{ width: 0.4, 'solver.substeps': 8 }`. */
  readonly set?: Readonly<Record<string, unknown>>;
  /** Told of anything doubtful in the input. What is doubtful in a run stands in its `health`. */
  readonly onWarning?: (message: string) => void;
}

export interface RunOptions extends ReadOptions {
  /** What `calibrate` gave, or the path of its file; one for each engine. */
  readonly settings?: readonly (string | Settings)[];
  /** With the share of the work that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
  /** Aborting stops the work, and the call then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** The most threads; all cores by default, but one for a lone run. */
  readonly jobs?: number;
  /** A folder for the files that the command writes. By default nothing is kept. */
  readonly out?: string;
}

export interface EngineOptions {
  /** `bullet`, `rapier`, or the path of an engine's module. */
  readonly engine?: string;
  /** `draft`, `standard` (the default), `fine`, `stock`, `han` or `wang`. */
  readonly preset?: string;
}

/** Further files of a run, in `out`. */
export interface ExportOptions {
  readonly export?: readonly (ExportFormat | 'png' | 'svg' | 'charts')[];
  /** Frames a second; by default each format's own. */
  readonly fps?: number;
  /** Instants to draw, s. */
  readonly at?: ArrayLike<number>;
}

export interface StudyOptions extends RunOptions {
  /** The longest that one run may take, s. One that takes longer is recorded as failed. */
  readonly timeout?: number;
  /** The folder of the store of finished runs, which a later call goes on from. By default nothing is kept. */
  readonly out?: string;
  /** Write the command's report and tables into `out` too. */
  readonly report?: boolean;
  /** Run as Slurm job arrays, whose nodes share `out`. Each of the options below implies it. */
  readonly slurm?: boolean;
  readonly partition?: string;
  readonly account?: string;
  /** The limit for one task, such as `2:00:00`. */
  readonly time?: string;
  /** Further options of sbatch, such as `--mem=2G`. */
  readonly sbatch?: readonly string[];
  /** The most tasks to share the runs among. */
  readonly tasks?: number;
  /** With false, the scripts are written, and the call rejects with an error that lists them as its `scripts`. */
  readonly submit?: boolean;
}

export const EXPORTS = [...EXPORT_FORMATS, 'png', 'svg', 'charts'];

const callback = z.custom(
  (value) => typeof value === 'function',
  rule('expected a function', 'Give one, or leave it out.'),
);
const isSignal = (value: unknown): boolean => typeof Object(value).throwIfAborted === 'function';
const [text, positive, truth] = [z.string().min(1), z.number().positive(), z.boolean()];
const whole = (least: number, most: number): z.ZodType =>
  z
    .number()
    .refine(
      (value) => Number.isInteger(value) && value >= least && value <= most,
      rule('it is out of range', `Give a whole number from ${least} to ${most}.`),
    );
const ratio = z
  .number()
  .refine(
    (value) => value >= 0.01 && value <= 0.3,
    rule('it is out of range', 'Give a ratio from 0.01 to 0.3, such as 0.05 for 5 %.'),
  );
/** The command hands on what was typed, as a list of `PATH=VALUE`. */
const byPath = (value: z.ZodType): z.ZodType => z.union([z.record(z.string(), value), z.array(z.string())]);

/** Every option of every call. A flag is checked here too, for the command hands on its text. */
const OPTIONS = {
  ...{ set: byPath(z.unknown()), settings: z.array(z.unknown()), onWarning: callback, onProgress: callback },
  signal: z.custom(isSignal, rule('expected an AbortSignal', 'Of an AbortController, give its signal.')),
  ...{ engine: text, preset: z.string(), engines: z.array(text).min(1), presets: z.array(text).min(1) },
  ...{ jobs: whole(1, 1024), timeout: positive, out: text, report: truth },
  ...{ slurm: truth, partition: z.string(), account: z.string(), time: z.string(), sbatch: z.array(z.string()) },
  ...{ tasks: z.int().min(1), submit: truth },
  ...{ export: z.array(z.enum(EXPORTS)), fps: whole(1, 10_000), at: z.array(z.number().nonnegative()) },
  ...{ frames: truth, contacts: truth, joints: truth, converge: truth, tolerance: positive, halvings: whole(1, 20) },
  ...{ vary: byPath(z.array(z.unknown())), measure: z.array(text) },
  ...{ find: byPath(z.tuple([z.number(), z.number()])), scan: whole(2, 1000), period: positive },
  limit: byPath(z.union([z.number(), z.strictObject({ below: z.number() })])),
  ...{ budget: whole(1, MOST_TRIALS), seed: z.int() },
  errorLimit: positive.refine((share) => share < 1, rule('it is not below 1', 'Give a share, such as 0.02 for 2 %.')),
  ...{ records: z.array(text), from: positive, to: positive, step: positive, ...readingOptionsSchema.shape },
  ...{ azimuth: z.number(), sides: whole(4, 64), quick: truth, scenes: whole(1, 10_000) },
  ...{ nonAssociative: truth, live: truth, control: text, confidence: z.number().min(1).max(3), lumped: truth },
  ...{ ag: positive, ground: z.enum(['A', 'B', 'C', 'D', 'E']), spectrumType: whole(1, 2), soilFactor: positive },
  ...{ cornerPeriods: z.array(positive).length(3), scales: z.array(positive).length(3), spectrum: text, record: text },
  ...{ channel: z.union([z.string(), z.number()]), height: z.number().nonnegative(), buildingHeight: positive },
  ...{ storeys: whole(1, 200), damping: ratio, buildingDamping: ratio },
  ...{ up: z.enum(['x', 'y', 'z']), by: z.enum(['pieces', 'objects', 'groups']), force: truth, maxOverlap: positive },
};

type OptionName = keyof typeof OPTIONS;
export type OptionRules = Record<string, z.ZodType>;

/** The rules of the options that one call takes. */
export const rulesOf = (...names: OptionName[]): OptionRules =>
  Object.fromEntries(names.map((name) => [name, OPTIONS[name]]));

export const SLURM: OptionName[] = ['slurm', 'partition', 'account', 'time', 'sbatch', 'tasks'];
export const RUN: OptionName[] = ['set', 'onWarning', 'settings', 'onProgress', 'signal', 'jobs', 'out'];
export const STUDY: OptionName[] = [...RUN, ...SLURM, 'submit', 'preset', 'timeout', 'report'];
export const EXPORT: OptionName[] = ['export', 'fps', 'at'];

export type Checked<Options> = Omit<Options, 'set'> & { readonly set: readonly Assignment[] };

/** JavaScript has no compiler to find a misspelt option, which would else be ignored. */
export function checkOptions<Options>(options: unknown, rules: OptionRules): Checked<Options> {
  const placeOf = ([name]: readonly (string | number)[]): string =>
    name === undefined ? 'options' : option(String(name));
  const { set = {}, ...others } = check(z.strictObject(rules).partial(), options, placeOf);
  const assignments = Array.isArray(set)
    ? parseAssignments(set)
    : Object.entries(set!).map(([path, value]) => ({ path, value, origin: pathOption('set', path) }));
  return { ...(others as Options), set: assignments };
}

/** Far deeper than any experiment. */
const MOST_DEPTH = 64;

/** A caller's data as it is now, so that a later edit does not reach the run. A typed array becomes an array. */
export function copyOf<Data>(data: Data, place: string, depth = 0): Data {
  if (depth > MOST_DEPTH) throw new InputError(place, 'it holds itself, or is nested too deeply', 'Give plain data.');
  if (Array.isArray(data)) return data.map((item) => copyOf(item, place, depth + 1)) as Data;
  if (ArrayBuffer.isView(data)) return Array.from(data as unknown as Float64Array, Number) as Data;
  if (Object.prototype.toString.call(data) !== '[object Object]' || isSignal(data)) return data;
  const entries = Object.entries(data as object).map(([key, value]) => [key, copyOf(value, place, depth + 1)]);
  return Object.setPrototypeOf(Object.fromEntries(entries), Object.getPrototypeOf(data));
}
