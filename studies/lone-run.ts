import type { Recording } from '../model/recording.js';
import type { History } from '../model/result.js';
import { performRun, type PerformOptions } from './perform.js';
import { completeResult, type RunRequest, type StudyResult } from './request.js';

export interface FinishedRun {
  readonly result: StudyResult;
  readonly history: History;
  readonly recording: Recording;
}

/** A run in this thread, with no pool to start. Only a tilt search has a use for further threads. */
export async function runAlone(
  request: RunRequest,
  { jobs = 1, ...options }: Omit<PerformOptions, 'holds'> & { jobs?: number } = {},
): Promise<FinishedRun> {
  const { loading } = request.experiment;
  const searches = loading.kind === 'tilt' && !loading.ramp && jobs > 1;
  await using holds = searches ? (await import('./hold-workers.js')).startHoldWorkers(request.engine, jobs) : undefined;
  const { result, history, recording } = await performRun(
    request,
    { history: true, recording: true },
    { ...options, holds },
  );
  return { result: await completeResult(request, result), history: history!, recording: recording! };
}
