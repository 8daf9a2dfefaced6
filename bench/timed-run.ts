// Runs one experiment with a clock on the engine's step, in a process of its own so that its peak memory is its own.
// Usage: ENGINE SCENARIO SET-AS-JSON [STEPS]. With STEPS, the structure only stands for that many steps.
import type { Engine } from '../adapters/engine.js';
import { createRecorder } from '../model/recording.js';
import { planRun } from '../simulation/plan.js';
import { simulate } from '../simulation/simulate.js';
import { loadEngine } from '../studies/engines.js';
import { prepareRun } from '../studies/prepare.js';

export interface TimedRun {
  readonly blocks: number;
  /** The median of the later half of the steps, once the engine's code has been compiled, ms. */
  readonly step: number;
  /** All that happens between the steps, as a share of them. */
  readonly overhead: number;
  /** MB */
  readonly peakMemory: number;
}

const [name, scenario, set, steps] = process.argv.slice(2);
const engine = await loadEngine(name);
let { experiment } = (await prepareRun(scenario, { set: JSON.parse(set) })).request;
const { settings } = planRun(experiment, engine, 'standard', {});
if (steps) experiment = { ...experiment, loading: { kind: 'rest', duration: Number(steps) * settings.step } };

const latest = new Float64Array(steps ? Math.min(1000, Number(steps) >> 1) : 1000);
let [count, inSteps, began, ended] = [0, 0, 0, 0];
const clocked: Engine = {
  ...engine,
  async createWorld(scene, given) {
    const world = await engine.createWorld(scene, given);
    const step = (): void => {
      const before = performance.now();
      began ||= before;
      world.step();
      ended = performance.now();
      inSteps += latest[count++ % latest.length] = ended - before;
    };
    return { ...world, step };
  },
};
const { result } = await simulate(experiment, clocked, settings, {
  observers: [createRecorder(experiment.blocks.length)],
});
const timed: TimedRun = {
  blocks: result.freeBlocks,
  step: latest.sort()[latest.length >> 1],
  overhead: (ended - began) / inSteps - 1,
  peakMemory: process.resourceUsage().maxRSS / 1024,
};
console.log(JSON.stringify(timed));
