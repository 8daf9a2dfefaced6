import { note } from './output.js';

/** A command sets `process.exitCode` to `failed` for a failed check or a diverged run. */
export const EXIT = { done: 0, failed: 1, badInput: 2, interrupted: 130 } as const;

let interruption: AbortController | undefined;

/**
 * Aborts at the first Ctrl-C, so that workers and cluster jobs can be stopped in order; a second one ends the process.
 * A command that computes in the main thread should not ask for it: Ctrl-C then ends the process at once.
 */
export function interruptSignal(): AbortSignal {
  if (interruption) return interruption.signal;
  const controller = (interruption = new AbortController());
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(EXIT.interrupted);
      note('Stopping. Press Ctrl-C again to quit at once.');
      process.exitCode = EXIT.interrupted;
      controller.abort();
    });
  }
  return controller.signal;
}

export const wasInterrupted = (): boolean => interruption?.signal.aborted ?? false;
