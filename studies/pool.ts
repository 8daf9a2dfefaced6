import { Piscina } from 'piscina';
import { builtFile } from './package.js';
import type { Keep, PerformedRun } from './perform.js';
import type { RunRequest } from './request.js';
import type { Task } from './worker.js';

/** Why a run gave no result. A run that diverges is no failure: it has a result, which says so. */
export interface Failure {
  /** `input`: refused before it began. `timeout`: hung, or past its limit. `lost`: the cluster never returned it. */
  readonly kind: 'input' | 'crash' | 'timeout' | 'lost';
  readonly message: string;
}

export interface PoolOptions {
  readonly jobs: number;
  /** The longest that one run may take, s. Without it, only a run that stops making progress is ended. */
  readonly timeout?: number;
  readonly signal?: AbortSignal;
}

export interface Pool extends AsyncDisposable {
  /** Rejects only when the pool's signal aborts. */
  perform(
    request: RunRequest,
    keep: Keep,
    onProgress?: (share: number) => void,
  ): Promise<PerformedRun | { failure: Failure }>;
}

const TICK_SECONDS = 0.25;
/** How long a run may go without progress. Building a large scene, or one step of it, takes a while. */
const silenceLimit = ({ experiment }: RunRequest): number => 60 + 0.02 * experiment.blocks.length;

/** Threads start as they are needed, and stay warm until the pool is disposed of. */
export function startPool({ jobs, timeout = Infinity, signal }: PoolOptions): Pool {
  const threads = new Piscina<Task, PerformedRun | { refusal: string }>({
    filename: builtFile('studies/worker.js'),
    minThreads: 0,
    maxThreads: jobs,
    idleTimeout: Infinity,
    recordTiming: false,
  });
  // A thread that dies between tasks is replaced, and takes no run with it.
  threads.on('error', () => {});
  const running = new Set<AbortController>();
  const stopAll = (): void => running.forEach((stop) => stop.abort());
  signal?.addEventListener('abort', stopAll);

  return {
    async perform(request, keep, onProgress) {
      signal?.throwIfAborted();
      const pulse = new Float64Array(new SharedArrayBuffer(2 * Float64Array.BYTES_PER_ELEMENT));
      const stop = new AbortController();
      let overdue: string | undefined;
      // Ticks are counted, not read from a clock, so that a suspended machine does not look like a hang.
      let [age, silence, beats] = [0, 0, 0];
      const watch = setInterval(() => {
        if (pulse[0] === 0) return;
        [age, silence, beats] = [age + TICK_SECONDS, pulse[0] === beats ? silence + TICK_SECONDS : 0, pulse[0]];
        onProgress?.(pulse[1]);
        if (age > timeout) overdue = `it was stopped after ${timeout} s. Raise --timeout, or use a coarser preset.`;
        else if (timeout === Infinity && silence > silenceLimit(request))
          overdue = `it made no progress for ${Math.floor(silence)} s, and was stopped. To wait longer, give --timeout.`;
        if (overdue) stop.abort();
      }, 1000 * TICK_SECONDS);
      running.add(stop);
      try {
        const answer = await threads.run({ request, keep, pulse }, { signal: stop.signal });
        return 'refusal' in answer ? { failure: { kind: 'input', message: answer.refusal } } : answer;
      } catch (error) {
        signal?.throwIfAborted();
        if (overdue) return { failure: { kind: 'timeout', message: overdue } };
        return { failure: { kind: 'crash', message: `it crashed: ${error instanceof Error ? error.message : error}` } };
      } finally {
        clearInterval(watch);
        running.delete(stop);
      }
    },
    async [Symbol.asyncDispose]() {
      signal?.removeEventListener('abort', stopAll);
      await threads.destroy();
    },
  };
}
