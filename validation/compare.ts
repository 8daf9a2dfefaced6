import { setTimeout as pause } from 'node:timers/promises';
import { InputError } from '../model/errors.js';
import type { Recording } from '../model/recording.js';
import type { History } from '../model/result.js';
import { missingFeatures } from '../simulation/plan.js';
import { differences, valueText } from '../studies/differences.js';
import { ENGINE_NAMES, loadEngine } from '../studies/engines.js';
import { startPool, type Failure, type PoolOptions } from '../studies/pool.js';
import { prepareRun, type RunChoices } from '../studies/prepare.js';
import { completeResult, type RunRequest, type StudyResult } from '../studies/request.js';
import type { ExperimentSource } from '../studies/source.js';
import type { Disagreement, Reference, ReferenceCurve } from './comparison.js';
import { findCurveErrors, type CurveError } from './curve-errors.js';
import { findReferences } from './references.js';

/** Engines that differ by more than this share of a measure are flagged. */
const AGREEMENT = 0.05;
/** ms */
const HEAD_START = 20;

export interface CompareChoices extends Pick<RunChoices, 'set' | 'settings'> {
  /** By default each built-in engine that has the features needed. */
  readonly engines?: readonly string[];
  readonly presets?: readonly string[];
}

export interface PlannedRun {
  /** The engine, and the preset where there are several. */
  readonly label: string;
  readonly request: RunRequest;
  readonly work: number;
}

export interface ComparedRun {
  readonly label: string;
  readonly result: StudyResult;
  readonly history: History;
  readonly recording?: Recording;
}

export interface FullComparison {
  readonly runs: readonly ComparedRun[];
  readonly failures: readonly (Failure & { label: string })[];
  readonly references: readonly Reference[];
  readonly curves: readonly ReferenceCurve[];
  readonly curveErrors: readonly CurveError[];
  readonly disagreements: readonly Disagreement[];
}

/** Checks a run for each preset and engine, so that bad input is found before any of them starts. */
export async function planComparison(
  source: ExperimentSource,
  { engines, presets, ...choices }: CompareChoices = {},
): Promise<{ runs: PlannedRun[]; warnings: string[] }> {
  const runs: PlannedRun[] = [];
  const warnings = new Set<string>();
  const peers = engines ?? ENGINE_NAMES;
  for (const preset of presets ?? [undefined]) {
    for (const location of peers) {
      const prepared = await prepareRun(source, { ...choices, engine: location, preset, peers });
      const engine = await loadEngine(location);
      const missing = engines ? [] : missingFeatures(prepared.request.experiment, engine);
      if (missing.length > 0) {
        warnings.add(`${engine.name} is left out, for it lacks: ${missing.join(', ')}.`);
        continue;
      }
      const name = presets && presets.length > 1 ? `${engine.name} ${prepared.request.preset}` : engine.name;
      const label = runs.some((run) => run.label === name) ? `${name} ${runs.length + 1}` : name;
      runs.push({ label, request: prepared.request, work: (await prepared.plan()).work });
      for (const warning of prepared.warnings) warnings.add(warning);
    }
  }
  if (runs.length === 0) throw new InputError(`${source.label}: no engine can run it. ${[...warnings].join(' ')}`);
  return { runs, warnings: [...warnings] };
}

/** Runs them in worker threads, the costliest first, while this thread finds the references. */
export async function compare(
  planned: readonly PlannedRun[],
  { onProgress, ...options }: PoolOptions & { onProgress?(share: number): void },
): Promise<FullComparison> {
  await using pool = startPool(options);
  const shares = new Map(planned.map((run) => [run, 0]));
  const totalWork = planned.reduce((sum, { work }) => sum + work, 0);
  const advance = (run: PlannedRun, share: number): void => {
    shares.set(run, share);
    // With a thread for each run, the slowest decides when all are done.
    const weighted = [...shares].reduce((sum, [{ work }, done]) => sum + work * done, 0) / totalWork;
    onProgress?.(planned.length <= options.jobs ? Math.min(...shares.values()) : weighted);
  };
  const performing = planned
    .toSorted((a, b) => b.work - a.work)
    .map(async (run) => {
      const performed = await pool.perform(run.request, { history: true, recording: true }, (share) =>
        advance(run, share),
      );
      advance(run, 1);
      return [run, performed] as const;
    });
  const { experiment, scenario } = planned[0].request;
  const [performed, known] = await Promise.all([
    Promise.all(performing).then((pairs) => new Map(pairs)),
    // The pause lets the threads start before the references keep this one busy.
    pause(HEAD_START).then(() => findReferences(experiment, scenario?.ownLoading ? scenario : undefined)),
  ]);

  const [runs, failures]: [ComparedRun[], (Failure & { label: string })[]] = [[], []];
  for (const run of planned) {
    const done = performed.get(run)!;
    if ('failure' in done) failures.push({ label: run.label, ...done.failure });
    else {
      const result = await completeResult(run.request, done.result);
      runs.push({ label: run.label, result, history: done.history!, recording: done.recording });
    }
  }
  return {
    runs,
    failures,
    ...known,
    curveErrors: findCurveErrors(runs, known.curves),
    disagreements: findDisagreements(runs),
  };
}

/** Between engines on one preset. Presets are meant to differ. */
export function findDisagreements(runs: readonly Pick<ComparedRun, 'label' | 'result'>[]): Disagreement[] {
  const sound = runs.filter(({ result }) => !result.health.diverged);
  const pairs = sound.flatMap((a, i) =>
    sound.slice(i + 1).flatMap((b) => (a.result.preset === b.result.preset ? { a, b } : [])),
  );
  return pairs.flatMap(({ a, b }) =>
    differences(a.result, b.result, AGREEMENT)
      .filter(({ matters }) => matters)
      .map(({ measure, name, values: [x, y], unit }) => ({
        measure,
        message: `${name}: ${valueText(x, unit)} on ${a.label}, but ${valueText(y, unit)} on ${b.label}.`,
      })),
  );
}
