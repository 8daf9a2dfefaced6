import { availableParallelism } from 'node:os';
import { completeResult, coreOf, isTiltSearch, type RunRequest, type StudyResult } from '../input/request.js';
import type { Answer, Failure, Keep, PerformedRun, PerformOptions } from './perform.js';
import type { Pool, PoolOptions } from './pool.js';
import type { SlurmOptions } from './slurm/options.js';
import { openStore, runKey, type StoredRun } from './store.js';

export interface RunnerOptions extends Partial<PoolOptions> {
  /**
   * Where the runs are made: in a pool of worker threads, by default; in this thread, where a fault cannot be
   * contained, and so is thrown; or on a cluster whose nodes share the `store`.
   */
  readonly where?: 'pool' | 'thread' | SlurmOptions;
  /** The folder of the store of finished runs. A stored run has only its result and its history. */
  readonly store?: string;
}

/** `observers` and `plan` are for a run in this thread. */
export interface RunExtras extends Keep, Pick<PerformOptions, 'onProgress' | 'observers' | 'plan'> {
  /** What to store in place of the run. Its name keeps it apart from a whole one. */
  readonly digest?: { readonly name: string; of(run: PerformedRun): StoredRun };
}

export type FinishedRun = Omit<PerformedRun, 'result'> & { readonly result: StudyResult; readonly failure?: undefined };

export type Outcome<Request extends RunRequest = RunRequest> = {
  /** With whatever else the caller put on it. */
  readonly request: Request;
  /** Its place among the requests. */
  readonly index: number;
  /** It came from the store. */
  readonly reused: boolean;
} & (FinishedRun | { readonly failure: Failure; readonly result?: undefined; readonly history?: undefined });

type Requests<Request> = Iterable<Request> | AsyncIterable<Request>;
type Round = Pick<Keep, 'history'>;

/** Makes every run of every command. An aborted `signal` makes its calls throw; finished runs stay in the store. */
export interface Runner extends AsyncDisposable {
  /** How many runs can go on at once. */
  readonly slots: number;
  /** Whether several calls of `stream` share those slots well. On a cluster each would be a job of its own. */
  readonly overlapsRounds?: boolean;
  /** One run, on this machine. A tilt search may use a second thread that is idle, with the same result. */
  run(request: RunRequest, options?: RunExtras): Promise<Outcome>;
  isStored(request: RunRequest, options?: RunExtras): Promise<boolean>;
  /** Many runs, of one thread each. It takes requests only as they are needed, and yields outcomes as they finish. */
  stream<Request extends RunRequest>(requests: Requests<Request>, round?: Round): AsyncGenerator<Outcome<Request>>;
}

export function openRunner(options: RunnerOptions = {}): Runner {
  const { where = 'pool', jobs = availableParallelism(), timeout, signal } = options;
  const store = options.store === undefined ? undefined : openStore(options.store);
  const underWay = new Map<string, Promise<Answer>>();
  let pool: Promise<Pool> | undefined;
  let isOpen = true;

  async function perform(request: RunRequest, given: RunExtras, isAlone: boolean): Promise<Answer> {
    if (!isOpen) throw new Error('The runner has been closed.');
    const { digest, onProgress, observers, plan, ...keep } = given;
    const mayBorrow = isAlone && jobs > 1 && isTiltSearch(request);
    if (where === 'thread') {
      await using holds = mayBorrow ? (await import('./hold-workers.js')).startHoldWorkers(request.engine) : undefined;
      const { performRun } = await import('./perform.js');
      return await performRun(request, keep, { onProgress, observers, plan, signal, holds });
    }
    pool ??= import('./pool.js').then(({ startPool }) => startPool({ jobs, timeout, signal }));
    return (await pool).perform({ request: coreOf(request), keep, mayBorrow }, onProgress);
  }

  const keyOf = async (request: RunRequest, { digest }: RunExtras): Promise<string> =>
    (await runKey(request)) + (digest ? `-${digest.name}` : '');

  async function answer(request: RunRequest, given: RunExtras, isAlone: boolean): Promise<[Answer, reused: boolean]> {
    signal?.throwIfAborted();
    if (!store) return [await perform(request, given, isAlone), false];
    const key = await keyOf(request, given);
    const stored = await store.read(key, given.history);
    if (stored) return [stored, true];
    // A twin that is under way is waited for, not run again.
    const twin = `${key} ${given.history}`;
    const performAndStore = async (): Promise<Answer> => {
      const run = await perform(request, given, isAlone);
      return 'failure' in run ? run : store.write(key, given.digest?.of(run) ?? run);
    };
    const pending = underWay.get(twin) ?? performAndStore().finally(() => underWay.delete(twin));
    underWay.set(twin, pending);
    return [await pending, false];
  }

  return {
    slots: typeof where === 'object' ? where.tasks : jobs,
    overlapsRounds: where === 'pool',
    run: async (request, given = {}) => outcomeOf(request, 0, ...(await answer(request, given, true))),
    isStored: async (request, given = {}) => Boolean(await store?.read(await keyOf(request, given), given.history)),
    async *stream(requests, { history = false } = {}) {
      if (typeof where === 'string') {
        // Each worker has a run waiting, and some are being looked up or stored.
        return yield* asFinished(requests, 2 * jobs + 2, async (request, index) =>
          outcomeOf(request, index, ...(await answer(request, { history }, false))),
        );
      }
      const { slurmRound } = await import('./slurm/round.js');
      for await (const answered of slurmRound(requests, { out: options.store!, history, timeout }, where, signal))
        yield await outcomeOf(...answered);
    },
    async [Symbol.asyncDispose]() {
      isOpen = false;
      await (await pool)?.[Symbol.asyncDispose]();
    },
  };
}

async function outcomeOf<Request extends RunRequest>(
  request: Request,
  index: number,
  answer: Answer,
  reused: boolean,
): Promise<Outcome<Request>> {
  if ('failure' in answer) return { request, index, reused, ...answer };
  return { request, index, reused, ...answer, result: await completeResult(request, answer.result) };
}

/** Maps items with at most `width` under way, and yields each answer as it comes. Items are taken only as needed. */
async function* asFinished<Item, Answer>(
  items: Requests<Item>,
  width: number,
  work: (item: Item, index: number) => Promise<Answer>,
): AsyncGenerator<Answer> {
  // Promise.race would leave a reaction on a slow item for every quick one that overtakes it.
  const finished: Promise<Answer>[] = [];
  let [started, taken] = [0, 0];
  let wake = (): void => {};
  const next = async (): Promise<Answer> => {
    if (finished.length === 0) await new Promise<void>((resolve) => (wake = resolve));
    taken++;
    return finished.shift()!;
  };
  for await (const item of items) {
    const answer = work(item, started++);
    const arrive = (): void => {
      finished.push(answer);
      wake();
    };
    answer.then(arrive, arrive);
    while (finished.length > 0 || started - taken >= width) yield await next();
  }
  while (taken < started) yield await next();
}
