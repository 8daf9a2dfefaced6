import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Experiment } from '../model/experiment.js';
import type { Scene } from '../model/scene.js';
import { stackCollapse } from '../theory/stack-tilt.js';
import { limitObstacle } from '../theory/limit.js';
import type { Reference } from './comparison.js';
import { upperBound, type Bound } from './upper-bound.js';

export interface BoundOptions {
  /** False leaves out limit analysis, which takes seconds for a wall. */
  readonly upperBound?: boolean;
  readonly signal?: AbortSignal;
  /** Told why there is no upper bound, where one could be expected. */
  onWarning?(message: string): void;
}

/** Up to the first count it takes under a second, and needs no thread; beyond the second it takes minutes. */
const [FEW_JOINTS, MOST_JOINTS] = [100, 2000];

/** The exact collapse angle of a stack, and the upper bound that limit analysis gives. */
export async function tiltReferences(
  experiment: Experiment,
  scene: Scene,
  options: BoundOptions,
): Promise<Reference[]> {
  const { loading, blocks } = experiment;
  if (loading.kind !== 'tilt' || limitObstacle(experiment, scene)) return [];
  const stack = blocks.some(({ force }) => force) ? undefined : stackCollapse(scene, loading.azimuth);
  const exact: Reference[] = stack
    ? [{ measure: 'collapseAngle', value: stack.angle, kind: 'theory', source: `statics: it ${stack.mode}` }]
    : [];
  const joints = scene.joints.length;
  if (options.upperBound === false) return exact;
  const bound =
    joints > MOST_JOINTS
      ? { omitted: `${joints} joints would take minutes` }
      : joints > FEW_JOINTS
        ? await inThread(experiment, options.signal)
        : await upperBound(experiment);
  if ('omitted' in bound) options.onWarning?.(`no upper bound is shown: ${bound.omitted}. Try dryjoint limit.`);
  return 'omitted' in bound ? exact : [...exact, bound];
}

async function inThread(experiment: Experiment, signal?: AbortSignal): Promise<Bound> {
  const file = createRequire(import.meta.url).resolve('#dist/validation/upper-bound-worker.js');
  // A caller's flags for Node, such as --input-type, may be ones that a worker refuses.
  const worker = new Worker(file, { workerData: experiment, execArgv: [] });
  try {
    return (await once(worker, 'message', { signal }))[0];
  } finally {
    await worker.terminate();
  }
}
