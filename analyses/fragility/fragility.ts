import type { Outcome, Runner } from '../../execution/runner.js';
import { valueAt } from '../../formats/key-path.js';
import { assignmentsOf, keysOf } from '../../input/assignments.js';
import { prepareRun, type RunChoices } from '../../input/prepare.js';
import { planRequest, type RunRequest } from '../../input/request.js';
import type { ExperimentSource } from '../../input/source.js';
import { InputError } from '../../model/errors.js';
import type { ShakeLoading } from '../../model/loading.js';
import { shakeDuration } from '../../model/motion.js';
import { pathOption } from '../../model/option-names.js';
import { stageOf } from '../../simulation/stage.js';
import { checkMeasured, includesCollapse, isReached, measureOf, type LimitState } from '../limit-state.js';
import { climb, type Climb, type Ladder, type Response } from './ladder.js';
import { fitLognormal, type FragilityFit } from './lognormal.js';
import { scaledSignals, withPeriod, type ByMeasure, type IntensityMeasure, type RecordSet } from './record-set.js';

export interface FragilityStudy {
  /** Its loading is a shake that has no signals yet. */
  readonly request: RunRequest;
  readonly sets: readonly RecordSet[];
  readonly measure: IntensityMeasure;
  /** In the unit of `measure`. */
  readonly ladder: Ladder;
  /** That of the spectral acceleration, s. */
  readonly period?: number;
  /** What is looked for in place of collapse. All that is said here of a collapse is then said of this. */
  readonly limits?: LimitState;
}

/** One run of a scaled record. */
export interface Shaking extends ByMeasure<number> {
  readonly scale: number;
  readonly verdict: Response;
  /** It has reached a limit state, and still stands. */
  readonly onlyExceeds?: boolean;
  /** The measure of each limit. */
  readonly limited?: readonly (number | null | undefined)[];
  readonly maxRotation?: number;
  readonly maxDisplacement?: number;
  /** Why it is sick, or why it failed. */
  readonly warnings: readonly string[];
}

export interface RecordOutcome {
  readonly set: RecordSet;
  /** By rising intensity. */
  readonly runs: readonly Shaking[];
  readonly collapsed?: Shaking;
  /** The strongest below any collapse. */
  readonly stood?: Shaking;
}

export interface Fragility {
  readonly records: readonly RecordOutcome[];
  readonly fits: ByMeasure<FragilityFit>;
}

const KEPT_OF_LOADING = ['tail', 'settle', 'solveAtRest'];
const MOST_RUNS_AHEAD = 8;
const TEAMS_PER_SLOT = 4;
/** Of a block's thickness. Any less is the give of the contacts. */
const LEAST_MOVE = 1e-3;
/** What a record that has not yet caused collapse is guessed to need. */
const USUAL_RUNS = 14;

/** Checks the experiment under each record, so that bad input is found before any run. */
export async function prepareFragility(
  source: ExperimentSource,
  choices: RunChoices,
  study: Omit<FragilityStudy, 'request'>,
): Promise<{ study: FragilityStudy; warnings: string[] }> {
  const given = assignmentsOf(choices.set);
  for (const assignment of given) {
    const [top, key] = keysOf(assignment);
    if (top === 'loading' && !KEPT_OF_LOADING.includes(key))
      throw new InputError(
        assignment.origin,
        'the records replace the loading',
        'Only its tail, settle and solveAtRest can be set.',
      );
  }
  const kept = KEPT_OF_LOADING.map((key) => [key, valueAt(source.data, ['loading', key])]);
  const origin = source.document?.placeOf(['loading']) ?? source.label;
  const set = [
    { path: 'loading', value: { kind: 'shake', ...Object.fromEntries(kept) }, origin },
    { path: 'measured', value: null, origin },
    ...given,
    // Nothing after a collapse changes the verdict, unless that is on the wreck.
    { path: 'collapse.stop', value: includesCollapse(study.limits ?? [], 'shake'), origin },
  ];
  const { request, warnings, locate } = await prepareRun(source, { ...choices, set });
  const whole = { ...study, request, sets: study.sets.map((each) => withPeriod(each, study.period)) };
  for (const each of whole.sets)
    await planRequest(requestAt(whole, each, study.ladder.from)).catch((error) => Promise.reject(locate(error)));
  const leans = request.scenario?.parameters.release
    ? [`${source.label} starts from a lean. For a block that stands at rest, add ${pathOption('set', 'release', 0)}.`]
    : [];
  return { study: whole, warnings: [...warnings, ...leans] };
}

/** The run of a record scaled to an intensity. */
export function requestAt({ request, measure }: FragilityStudy, set: RecordSet, intensity: number): RunRequest {
  const loading = { ...request.experiment.loading, ...scaledSignals(set, intensity / set.peaks[measure]!) };
  return { ...request, experiment: { ...request.experiment, loading } };
}

/** The `share` of its progress is a guess, for no one knows how far a record has yet to climb. */
export async function runFragility(
  study: FragilityStudy,
  runner: Runner,
  onProgress?: (share: number, finishedRecords: number) => void,
): Promise<Fragility> {
  const { sets, ladder } = study;
  const leastMove = LEAST_MOVE * stageOf(requestAt(study, sets[0], ladder.from).experiment).scale.blockSize;
  const known = sets.map(() => new Map<number, Shaking>());
  const climbOf = (record: number): Climb => climb(ladder, (intensity) => known[record].get(intensity)?.verdict);
  const durations = sets.map((set) => shakeDuration(requestAt(study, set, 1).experiment.loading as ShakeLoading));
  const longestFirst = [...sets.keys()].sort((a, b) => durations[b] - durations[a]);
  const left = sets.map((_, record) => runsLeft(climbOf(record)));
  const finished = (): number => left.filter((each) => each === 0).length;
  let runs = 0;
  async function climbTogether(records: readonly number[]): Promise<void> {
    for (let open = records; open.length > 0; open = open.filter((record) => left[record] > 0)) {
      const ahead = Math.min(Math.ceil(runner.slots / (sets.length - finished())), MOST_RUNS_AHEAD);
      const round = open.map((record) => ({ record, intensities: climbOf(record).wanted.slice(0, ahead) }));
      const requests = function* (): Generator<RunRequest & { record: number; intensity: number }> {
        for (const { record, intensities } of round)
          for (const intensity of intensities)
            yield { ...requestAt(study, sets[record], intensity), record, intensity };
      };
      for await (const outcome of runner.stream(requests())) {
        const { record, intensity } = outcome.request;
        known[record].set(intensity, shakingOf(outcome, sets[record], study, intensity, leastMove));
        left[record] = runsLeft(climbOf(record));
        onProgress?.(++runs / left.reduce((sum, each) => sum + each, runs), finished());
      }
    }
  }
  // Workers would stand idle at the end of each round, unless another team's runs were waiting.
  const teams = runner.overlapsRounds ? Math.min(sets.length, TEAMS_PER_SLOT * runner.slots) : 1;
  await Promise.all(
    Array.from({ length: teams }, (_, team) => climbTogether(longestFirst.filter((_, i) => i % teams === team))),
  );

  const records = sets.map((set, record): RecordOutcome => {
    const { used, stood, collapsed } = climbOf(record);
    const at = (intensity = NaN): Shaking | undefined => known[record].get(intensity);
    return {
      set,
      runs: used.sort((a, b) => a - b).map((each) => at(each)!),
      stood: at(stood),
      collapsed: at(collapsed),
    };
  });
  const fitBy = (by: IntensityMeasure): FragilityFit =>
    fitLognormal(
      records.flatMap(({ collapsed }) => collapsed?.[by] ?? []),
      records.flatMap(({ collapsed, stood }) => (collapsed ? [] : (stood?.[by] ?? []))),
    );
  return { records, fits: { pga: fitBy('pga'), pgv: fitBy('pgv'), ...(study.period && { sa: fitBy('sa') }) } };
}

const runsLeft = ({ wanted, collapsed }: Climb): number => wanted.length && (collapsed ? wanted.length : USUAL_RUNS);

function shakingOf(
  { result, failure }: Outcome,
  { peaks }: RecordSet,
  { measure, limits = [] }: FragilityStudy,
  intensity: number,
  leastMove: number,
): Shaking {
  const scale = intensity / peaks[measure]!;
  const level = {
    scale,
    pga: scale * peaks.pga,
    pgv: scale * peaks.pgv,
    ...(peaks.sa && { sa: scale * peaks.sa }),
    [measure]: intensity,
  };
  if (failure) return { ...level, verdict: 'unknown', warnings: [failure.message] };
  const { diverged, warnings } = result.health;
  if (diverged) return { ...level, verdict: 'unknown', warnings };
  const { collapsed, maxRotation, maxDisplacement } = result.measures;
  checkMeasured(limits, result.measures);
  const reached = isReached(limits, result.measures, 'shake');
  if (reached === undefined)
    return { ...level, verdict: 'unknown', warnings: ['A measure that has a limit was not found.', ...warnings] };
  const verdict = reached ? 'collapses' : maxDisplacement < leastMove ? 'still' : 'stands';
  const limited = limits.map((limit) => measureOf(limit, result.measures));
  return { ...level, verdict, onlyExceeds: reached && !collapsed, limited, maxRotation, maxDisplacement, warnings };
}
