import { isInputError } from '../model/errors.js';
import { performRun, type Keep, type PerformedRun } from './perform.js';
import type { RunRequest } from './request.js';

export interface Task {
  readonly request: RunRequest;
  readonly keep: Keep;
  /** Shared with the main thread: a count that rises while the run lives, and the share of it that is done. */
  readonly pulse: Float64Array;
}

export default async function work({ request, keep, pulse }: Task): Promise<PerformedRun | { refusal: string }> {
  const onProgress = (share: number): void => pulse.set([pulse[0] + 1, share]);
  onProgress(0);
  try {
    return await performRun(request, keep, { onProgress });
  } catch (error) {
    if (isInputError(error)) return { refusal: error.message };
    // A crash may have spoilt the engine's memory. Left uncaught, it fails this task and gets the thread replaced.
    return new Promise(() =>
      setImmediate(() => {
        throw error;
      }),
    );
  }
}
