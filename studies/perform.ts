import { createRecorder, type Recording } from '../model/recording.js';
import type { History } from '../model/result.js';
import { simulate } from '../simulation/simulate.js';
import { planRequest, type BareResult, type RunRequest } from './request.js';

/** What to keep of a run beside its result. */
export interface Keep {
  readonly history?: boolean;
  readonly recording?: boolean;
}

export interface PerformedRun {
  readonly result: BareResult;
  readonly history?: History;
  readonly recording?: Recording;
}

export type PerformOptions = NonNullable<Parameters<typeof simulate>[3]> & {
  /** Saves planning again. */
  readonly plan?: Awaited<ReturnType<typeof planRequest>>;
};

/** Plans and simulates a request in this thread. */
export async function performRun(
  request: RunRequest,
  keep: Keep,
  { plan, ...options }: PerformOptions = {},
): Promise<PerformedRun> {
  const { engine, settings } = plan ?? (await planRequest(request));
  const recorder = keep.recording ? createRecorder(request.experiment.blocks.length) : undefined;
  const observers = [...(options.observers ?? []), ...(recorder ? [recorder] : [])];
  const run = await simulate(request.experiment, engine, settings, { ...options, observers });
  const { experiment, ...result } = run.result;
  return { result, history: keep.history ? run.history : undefined, recording: recorder?.recording() };
}
