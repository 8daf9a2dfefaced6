import * as z from 'zod';
import { chooseColumns, CURVE_ERROR } from '../analyses/sweep/columns.js';
import { caseCount, gridOf } from '../analyses/sweep/grid.js';
import { openSweep, runSweep, type SweepRun } from '../analyses/sweep/sweep.js';
import { absentMeasures, tallySweep, type SweepResults } from '../analyses/sweep/tally.js';
import { unitsOfPaths } from '../input/describe-schema.js';
import type { ExperimentFile } from '../input/file-schemas.js';
import { openExperiment } from '../input/source.js';
import { InputError } from '../model/errors.js';
import { option } from '../model/option-names.js';
import type { Output } from '../report/outputs/output.js';
import { Call, type Terminal } from './call.js';
import { rulesOf, STUDY, type EngineOptions, type StudyOptions } from './options.js';

export { MAX_CASES } from '../analyses/sweep/grid.js';

export interface SweepOptions extends StudyOptions, EngineOptions {
  /** The values of each path, or of `engine` or `preset`: `{ width: [0.2, 0.3], engine: ['bullet', 'rapier'] }`. */
  readonly vary: Readonly<Record<string, readonly unknown[] | (ArrayBufferView & ArrayLike<number>)>>;
  /** The measures that the report draws; by default the main ones. `curveError` compares each run's history too. */
  readonly measure?: readonly string[];
  /** Writes the report, and each of its charts as SVG, PNG and CSV. */
  readonly export?: readonly 'charts'[];
}

/** What `dryjoint sweep --json` prints. */
export interface Sweep extends Pick<SweepResults, 'grid' | 'reused' | 'counts'> {
  readonly kind: 'sweep';
  readonly format: 1;
  /** In the grid's order, in which the last path changes fastest. */
  readonly runs: readonly SweepRun[];
}

const RULES = { ...rulesOf(...STUDY, 'engine', 'vary', 'measure'), export: z.array(z.enum(['charts'])) };

/**
 * Runs an experiment for every combination of some values, in worker threads.
 * @param experiment A scenario's name, the path of an experiment file, or what such a file holds.
 * @throws InputError for a sweep that is wrong as a whole. A single case that cannot run has a `failure`.
 */
export async function sweep(
  experiment: string | ExperimentFile,
  options: SweepOptions,
  /** @internal */ terminal?: Terminal,
): Promise<Sweep> {
  const call = new Call('sweep', experiment, options, RULES, terminal);
  const { vary, measure, engine, preset, set, settings, report = false } = call.options;
  const withCharts = Boolean(call.options.export?.length);
  const grid = gridOf(vary);
  if (grid.length === 0)
    throw new InputError(option('vary'), 'it names no path', 'Give one, as in { width: [0.2, 0.3] }.');
  const source = await openExperiment(call.subject);
  const { study, sample, warnings } = await openSweep(source, grid, { engine, preset, set, settings });
  const columns = chooseColumns(measure, sample.experiment.loading.kind);
  call.warn(...warnings);

  const count = caseCount(grid);
  const curves = Boolean(measure?.includes(CURVE_ERROR) || sample.experiment.measured?.history);
  await using runner = await call.openStudyRunner(source.name);
  using results = await call.track('sweep', (update) =>
    tallySweep(grid, runSweep(study, runner, curves), runner.folder, columns, (done, reused) =>
      update(done / count, `${done} of ${count} cases`, reused / count),
    ),
  );

  const head = { kind: 'sweep', format: 1, grid, reused: results.reused, counts: results.counts } as const;
  const draw = async (): Promise<Output> => {
    const { sweepOutput } = await import('../report/outputs/sweep.js');
    const units = await unitsOfPaths(grid, sample);
    return sweepOutput(head, { title: source.name, results, columns, units, command: call.command }, withCharts);
  };
  await call.deliver(head, draw, report || withCharts);
  call.warn(...absentMeasures(results, measure));
  // The command has streamed the runs from the disk, so that its memory does not grow with the grid.
  return { ...head, runs: terminal ? [] : [...results.runs] };
}
