import { availableParallelism } from 'node:os';
import { prepareFolder } from '../formats/write-file.js';
import type { History } from '../model/result.js';
import { asFinished } from './as-finished.js';
import { startPool, type Failure, type Pool } from './pool.js';
import { completeResult, type RunRequest, type StudyResult } from './request.js';
import { openStore, runKey, type StoredRun } from './store.js';

export interface BatchOptions {
  /** The store of finished runs is kept in this folder. */
  readonly out: string;
  /** Worker threads; all cores by default. */
  readonly jobs?: number;
  /** The longest that one run may take, s. Without it, only a run that stops making progress is ended. */
  readonly timeout?: number;
  /** Aborting stops the workers, and makes the batch throw. Finished runs stay in the store. */
  readonly signal?: AbortSignal;
}

export type Outcome<Request extends RunRequest = RunRequest> = {
  /** With whatever else the caller put on it. */
  readonly request: Request;
  /** Its place among the batch's requests. */
  readonly index: number;
  /** It came from the store. */
  readonly reused: boolean;
} & (
  | { readonly result: StudyResult; readonly history?: History; readonly failure?: undefined }
  | { readonly failure: Failure; readonly result?: undefined; readonly history?: undefined }
);

export interface RoundOptions {
  readonly history?: boolean;
  /** Called after each outcome, with the counts so far in this round. */
  onProgress?(done: number, reused: number): void;
}

type Requests<Request> = Iterable<Request> | AsyncIterable<Request>;

/** Serves any number of rounds, one after another or at once, from one warm pool. */
export interface BatchRunner extends AsyncDisposable {
  /** Takes requests only as they are needed, and yields outcomes as they finish, in any order. */
  stream<Request extends RunRequest>(
    requests: Requests<Request>,
    options?: RoundOptions,
  ): AsyncGenerator<Outcome<Request>>;
  /** All outcomes, in the order of the requests. */
  all<Request extends RunRequest>(requests: Requests<Request>, options?: RoundOptions): Promise<Outcome<Request>[]>;
}

type Answer = StoredRun | { failure: Failure };

export async function openBatchRunner(options: BatchOptions): Promise<BatchRunner> {
  const { out, jobs = availableParallelism(), timeout, signal } = options;
  await prepareFolder(out);
  const store = openStore(out);
  const underWay = new Map<string, Promise<Answer>>();
  let pool: Pool | undefined;
  let isOpen = true;

  async function compute(request: RunRequest, key: string, history: boolean): Promise<Answer> {
    if (!isOpen) throw new Error('The batch runner has been closed.');
    const { experiment, engine, preset, solver, pinned } = request;
    pool ??= startPool({ jobs, timeout, signal });
    const run = await pool.perform({ experiment, engine, preset, solver, pinned }, { history });
    return 'failure' in run ? run : store.write(key, run);
  }

  async function answer(request: RunRequest, history: boolean): Promise<[Answer, reused: boolean]> {
    signal?.throwIfAborted();
    const key = await runKey(request);
    const stored = await store.read(key, history);
    if (stored) return [stored, true];
    // A twin that is under way is waited for, not run again.
    const twin = `${key} ${history}`;
    if (!underWay.has(twin))
      underWay.set(
        twin,
        compute(request, key, history).finally(() => underWay.delete(twin)),
      );
    return [await underWay.get(twin)!, false];
  }

  const stream: BatchRunner['stream'] = async function* (requests, { history = false, onProgress } = {}) {
    let [done, reusedCount] = [0, 0];
    // Each worker has a run waiting, and some are being looked up or stored.
    const answers = asFinished(requests, 2 * jobs + 2, async (request, index) => {
      const [run, reused] = await answer(request, history);
      return { request, index, reused, run };
    });
    for await (const { run, ...outcome } of answers) {
      onProgress?.(++done, (reusedCount += Number(outcome.reused)));
      if ('failure' in run) yield { ...outcome, ...run };
      else yield { ...outcome, history: run.history, result: await completeResult(outcome.request, run.result) };
    }
  };

  return {
    stream,
    async all(requests, round) {
      const outcomes = [];
      for await (const outcome of stream(requests, round)) outcomes[outcome.index] = outcome;
      return outcomes;
    },
    async [Symbol.asyncDispose]() {
      isOpen = false;
      await pool?.[Symbol.asyncDispose]();
    },
  };
}
