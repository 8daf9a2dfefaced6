import { setImmediate } from 'node:timers/promises';
import type { Engine } from '../adapters/engine.js';
import { toDegrees } from '../geometry/vector.js';
import type { Experiment } from '../model/experiment.js';
import type { JointsWanted, PosedJoints } from '../model/joint-result.js';
import type { Run, SolverSettings } from '../model/result.js';
import type { Observer } from '../model/state.js';
import { judgeHealth } from './health.js';
import type { LoadingResult, Watchers } from './loadings/loading-result.js';
import { pushProgram } from './loadings/push.js';
import { shakeProgram } from './loadings/shake.js';
import { runTilt } from './loadings/tilt.js';
import { rampProgram } from './loadings/tilt-ramp.js';
import type { HoldWorkers } from './loadings/tilt-schedule.js';
import { restProgram, runProgram } from './loadings/timed.js';
import { stageOf, startsAtRest, type Setup } from './stage.js';
import { Simulation } from './step.js';

export type { HoldWorkers };

/** None of these changes the result. */
export interface RunHooks {
  readonly observers?: readonly Observer[];
  readonly joints?: JointsWanted;
  /** With the share of the run that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
  readonly signal?: AbortSignal;
  readonly holds?: HoldWorkers;
  /** The history will not be read, and may lack its rows. */
  readonly dropsHistory?: boolean;
}

/** ms */
const PAUSE_INTERVAL = 100;

/** Runs an experiment that `planRun` has accepted. The same arguments give the same bits. */
export async function runExperiment(
  experiment: Experiment,
  engine: Engine,
  settings: SolverSettings,
  options: RunHooks = {},
): Promise<Run & { joints?: PosedJoints[] }> {
  options.signal?.throwIfAborted();
  const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
  const setup = { ...stageOf(experiment), settings };
  using sim = await Simulation.open(engine, setup);
  const { world, bonds, brittle } = sim;
  const { measures, debris, history, joints, totals, readings, steps, divergence } = await runLoading(
    sim,
    engine,
    options,
  );
  options.onProgress?.(1);

  const cpu = process.cpuUsage(cpuBefore);
  const wallSeconds = (performance.now() - began) / 1000;
  // Node counts CPU time for the whole process, whose other threads may be running other experiments.
  const cpuSeconds = Math.min((cpu.user + cpu.system) / 1e6, options.holds ? Infinity : wallSeconds);
  // A bond's load does not depend on the step, so a fall that began with a break is no fault of it.
  const coarse = bonds?.brokenCount ? undefined : coarseness(setup, engine, measures);
  const { collapsed, fallen, fallenMassShare, blocks, reactions, ...ofLoading } = measures;
  return {
    result: {
      kind: 'result',
      format: 1,
      engine: { name: engine.name, version: engine.version, ...(world.build && { build: world.build }) },
      freeBlocks: setup.free.length,
      solver: settings,
      adjustments: world.adjustments,
      jointStiffness: readings.jointStiffness ?? null,
      measures: {
        collapsed,
        ...ofLoading,
        maxDisplacement: totals.maxDisplacement,
        maxRotation: toDegrees(totals.maxRotation),
        fallenMassShare,
        fallen,
        blocks,
        ...(reactions && { reactions }),
        ...bonds?.measures(),
        ...(brittle && { fractures: [...brittle.fractures.values()] }),
        ...debris,
      },
      health: judgeHealth(
        setup,
        engine.resolveSettings('standard', setup.scale, {}),
        {
          ...readings,
          coarse,
          engine: [...(readings.engine ?? []), ...(engine.checkSettings?.(settings, setup.scale) ?? [])],
        },
        totals,
        divergence,
      ),
      cost: { steps, ...(sim.restingSteps > 0 && { restingSteps: sim.restingSteps }), cpuSeconds, wallSeconds },
      experiment,
    },
    history,
    ...(joints && { joints }),
  };
}

/** For a structure that fell under its weight alone: the substep over that of the engine's `draft`, since the step may be to blame. */
function coarseness(
  setup: Setup,
  engine: Engine,
  { collapsed, firstCollapseAngle }: LoadingResult['measures'],
): number | undefined {
  const fellUnloaded = collapsed && (setup.experiment.loading.kind === 'rest' || firstCollapseAngle === 0);
  if (!fellUnloaded || !startsAtRest(setup)) return undefined;
  const substep = ({ step, substeps }: SolverSettings): number => step / substeps;
  return substep(setup.settings) / substep(engine.resolveSettings('draft', setup.scale, {}));
}

function runLoading(
  sim: Simulation,
  { features }: Engine,
  { observers = [], joints, onProgress, signal, holds, dropsHistory }: RunHooks,
): Promise<LoadingResult> {
  let lastPause = performance.now();
  const watchers: Watchers = {
    observers,
    joints,
    dropsHistory,
    async pause(share) {
      if (performance.now() - lastPause < PAUSE_INTERVAL) return;
      onProgress?.(share);
      await setImmediate();
      signal?.throwIfAborted();
      lastPause = performance.now();
    },
  };
  const { loading } = sim.setup.experiment;
  switch (loading.kind) {
    case 'rest':
      return runProgram(sim, restProgram(sim, loading.duration), watchers);
    case 'shake':
      return runProgram(sim, shakeProgram(sim, loading, features.has('resting')), watchers);
    case 'push':
      return runProgram(sim, pushProgram(sim, loading), watchers);
    case 'tilt':
      if (loading.ramp) return runProgram(sim, rampProgram(sim, loading.ramp, loading.azimuth), watchers);
      return runTilt(sim, loading, watchers, holds);
  }
}
