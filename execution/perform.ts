import { planRequest, type BareResult, type RunPlan, type RunRequest } from '../input/request.js';
import { isInputError, type Fault } from '../model/errors.js';
import type { JointsWanted, PosedJoints } from '../model/joint-result.js';
import { createRecorder, type Recording } from '../model/recording.js';
import type { History } from '../model/result.js';
import { runExperiment, type RunHooks } from '../simulation/simulate.js';
import { stageOf } from '../simulation/stage.js';
import { openExports, type ExportFormat } from './exports.js';

/** What to keep of a run beside its result. */
export interface Keep {
  readonly history?: boolean;
  readonly recording?: boolean;
  readonly joints?: JointsWanted;
  /** Files to write while it runs. */
  readonly exports?: {
    readonly formats: readonly ExportFormat[];
    readonly folder: string;
    readonly frameRate?: number;
  };
}

export interface PerformedRun {
  readonly result: BareResult;
  readonly history?: History;
  readonly recording?: Recording;
  readonly joints?: PosedJoints[];
  /** The paths of the exports. */
  readonly exported?: string[];
  /** Why the exports could not be finished. The run itself is whole. */
  readonly exportFault?: Fault;
}

/** Why a run gave no result. A run that diverges is no failure: it has a result, which says so. */
export interface Failure {
  /** `input`: refused before it began. `timeout`: hung, or past its limit. `lost`: the cluster never returned it. */
  readonly kind: 'input' | 'crash' | 'timeout' | 'lost';
  readonly message: string;
}

export type Answer = PerformedRun | { readonly failure: Failure };

/** An `InputError` fails one run of many, and no more. Any other error is thrown on. */
export function refusal(error: unknown): Failure {
  if (!isInputError(error)) throw error;
  return { kind: 'input', message: error.message };
}

export interface PerformOptions extends RunHooks {
  /** The engine and the settings, where the caller has them already. */
  readonly plan?: Pick<RunPlan, 'engine' | 'settings'>;
}

/** Plans and simulates a request in this thread. */
export async function performRun(
  request: RunRequest,
  keep: Keep,
  { plan, ...options }: PerformOptions = {},
): Promise<PerformedRun> {
  const { engine, settings } = plan ?? (await planRequest(request));
  const recorder = keep.recording ? createRecorder(stageOf(request.experiment).scene.bodies.length) : undefined;
  const { formats = [], folder = '', frameRate } = keep.exports ?? {};
  using files = await openExports(formats, request.experiment, folder, frameRate);
  const observers = [...(options.observers ?? []), ...files.observers, ...(recorder ? [recorder] : [])];
  const run = await runExperiment(request.experiment, engine, settings, {
    ...options,
    observers,
    joints: keep.joints,
    dropsHistory: !keep.history,
  });
  const { experiment, ...result } = run.result;
  const history = keep.history ? run.history : undefined;
  const kept = { result, history, recording: recorder?.recording(), joints: run.joints };
  try {
    return { ...kept, exported: await files.finish() };
  } catch (error) {
    if (!isInputError(error)) throw error;
    const { place, cause, remedy } = error;
    return { ...kept, exported: [], exportFault: { place, cause, remedy } };
  }
}
