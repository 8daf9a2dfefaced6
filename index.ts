import type { ExperimentInput } from './model/experiment.js';
import type { Run } from './model/result.js';
import { runAlone } from './studies/lone-run.js';
import { prepareRun } from './studies/prepare.js';

export { InputError } from './model/errors.js';
export type { ExperimentInput } from './model/experiment.js';
export type { Health, History, Measures, Result, Run } from './model/result.js';

export interface SimulateOptions {
  /** `bullet` or `rapier`. By default Rapier, where it has the features needed. */
  readonly engine?: string;
  readonly preset?: string;
  /** As `--set` takes them: `{ width: 0.4, 'solver.substeps': 8 }`. */
  readonly set?: Readonly<Record<string, unknown>>;
  /** With the share of the run that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
  readonly signal?: AbortSignal;
}

/**
 * Runs one experiment in this thread, as `dryjoint run` does, and writes no file.
 * @param experiment A scenario's name, the path of an experiment file, or what such a file holds.
 * @throws InputError for a fault in the experiment or the options.
 */
export async function simulate(experiment: string | ExperimentInput, options: SimulateOptions = {}): Promise<Run> {
  const { engine, preset, set, onProgress, signal } = options;
  const source =
    typeof experiment === 'string'
      ? experiment
      : { name: 'experiment', label: 'experiment', data: experiment, folder: '.', cache: new Map() };
  const prepared = await prepareRun(source, { engine, preset, set });
  const { result, history } = await runAlone(prepared.request, { plan: await prepared.plan(), onProgress, signal });
  return { result, history };
}
