import * as z from 'zod';
import type { FragilityDocument } from '../analyses/fragility/document.js';
import { chooseLadder } from '../analyses/fragility/ladder.js';
import { readLimitState, type Limits } from '../analyses/limit-state.js';
import type { ReadingOptions } from '../formats/records/options.js';
import { expandWildcards } from '../formats/wildcards.js';
import type { ExperimentFile } from '../input/file-schemas.js';
import { readSettings } from '../input/prepare.js';
import { openExperiment } from '../input/source.js';
import { InputError } from '../model/errors.js';
import { option } from '../model/option-names.js';
import type { Output } from '../report/outputs/output.js';
import { Call, type Terminal } from './call.js';
import { rulesOf, STUDY, type EngineOptions, type StudyOptions } from './options.js';

export { STEP } from '../analyses/fragility/ladder.js';
export { INTENSITY_MEASURES } from '../analyses/fragility/record-set.js';

/** `dt`, `units`, `quantity` and `sheet` are for bare records that do not state them. */
export interface FragilityOptions extends StudyOptions, EngineOptions, ReadingOptions {
  /** Paths of records, each of which shakes along x, or of records files. */
  readonly records: readonly string[];
  /** What is scaled in steps; `pga` by default. */
  readonly measure?: 'pga' | 'pgv' | 'sa';
  /** That of the spectral acceleration `sa`, which is taken at 5 % damping, s. */
  readonly period?: number;
  /** A limit state in place of collapse, which any one of these limits reaches: `{ maxRotation: 2 }`. */
  readonly limit?: Limits;
  /** The first and the last intensity, in m/s² or m/s. */
  readonly from?: number;
  readonly to?: number;
  /** How much stronger each step is than the last; 0.05 by default. */
  readonly step?: number;
}

/** What `dryjoint fragility --json` prints. */
export type Fragility = FragilityDocument;

const RULES = {
  ...rulesOf(...STUDY, 'engine', 'records', 'from', 'to', 'step', 'dt', 'units', 'quantity', 'sheet'),
  ...rulesOf('period', 'limit'),
  measure: z.enum(['pga', 'pgv', 'sa']),
};

/**
 * Scales each record up to collapse or a limit state, in worker threads, and fits a lognormal curve.
 * @param experiment A scenario's name, the path of an experiment file, or what such a file holds.
 * @throws InputError for a fault in the experiment, the records or the options. A record whose run crashes has `failed`.
 */
export async function fragility(
  experiment: string | ExperimentFile,
  options: FragilityOptions,
  /** @internal */ terminal?: Terminal,
): Promise<Fragility> {
  const call = new Call('fragility', experiment, options, RULES, terminal);
  const records = await expandWildcards(call.options.records ?? []);
  const { measure = 'pga', engine, preset, set, dt, units, quantity, sheet } = call.options;
  if (records.length === 0) throw new InputError(option('records'), 'it names no file', "Give one: ['kobe.AT2'].");
  const [{ period }, limits] = [call.options, readLimitState(call.options.limit)];
  checkPeriod(measure, period);
  const ladder = chooseLadder(measure, call.options);
  const [{ prepareFragility, runFragility }, { loadRecordSets }, documents, { fragilityWarnings }] = await Promise.all([
    import('../analyses/fragility/fragility.js'),
    import('../analyses/fragility/load-records.js'),
    import('../analyses/fragility/document.js'),
    import('../analyses/fragility/summary.js'),
  ]);
  const source = await openExperiment(call.subject);
  const settings = await readSettings(call.options.settings, engine ? [engine] : undefined);
  const reading = Object.fromEntries(Object.entries({ dt, units, quantity, sheet }).filter(([, value]) => value));
  const ofRecords: string[] = [];
  const sets = await loadRecordSets(records, reading, (warning) => ofRecords.push(warning));
  const recordFiles = await documents.describeRecordFiles(records, reading);
  const prepared = await prepareFragility(
    source,
    { engine, preset, settings, set },
    { sets, measure, ladder, period, limits },
  );
  const [{ study }, ofInput] = [prepared, [...prepared.warnings, ...ofRecords]];
  call.warn(...ofInput);

  await using runner = await call.openStudyRunner(source.name);
  const found = await call.track('fragility', (update) =>
    runFragility(study, runner, (share, done) => update(share, `${done} of ${sets.length} records`)),
  );

  const ofRuns = fragilityWarnings(study, found);
  const document = await documents.fragilityDocument(study, found, { recordFiles, warnings: [...ofRuns, ...ofInput] });
  const draw = async (): Promise<Output> => {
    const { fragilityOutput } = await import('../report/outputs/fragility.js');
    return fragilityOutput(study, found, document, { title: source.name, command: call.command });
  };
  await call.deliver(document, draw, call.options.report ?? false);
  call.warn(...ofRuns);
  return document;
}

/** Response spectra are given between these, s. */
const [SHORTEST_PERIOD, LONGEST_PERIOD] = [0.01, 20];

function checkPeriod(measure: string, period: number | undefined): void {
  const remedy = `Give the structure's period with ${option('period')}, from ${SHORTEST_PERIOD} to ${LONGEST_PERIOD} s.`;
  if (measure === 'sa' && period === undefined)
    throw new InputError(option('measure', 'sa'), 'a spectral acceleration needs a period', remedy);
  if (period !== undefined && (period < SHORTEST_PERIOD || period > LONGEST_PERIOD))
    throw new InputError(option('period'), `${period} is out of range`, remedy);
}
