import { ZERO, type Vec3 } from '../../geometry/vector.js';
import { debrisRequestOf } from '../../model/debris.js';
import type { Contact, Frame, Observer } from '../../model/state.js';
import { measureBlocks } from '../block-peaks.js';
import { CollapseJudge, type Severity } from '../collapse.js';
import { DummyLoads } from '../debris/dummy-loads.js';
import { measureRubble } from '../debris/rubble.js';
import type { Readings } from '../health.js';
import { historyOf, rowOf, type Heading } from '../history.js';
import { ImpactFinder } from '../impacts.js';
import { measureReactions } from '../joints/reactions.js';
import { JointWatch } from '../joints/watch.js';
import { Outlook } from '../outlook.js';
import { countBelowGround, penetrationOf, RestWatch, worstOf } from '../readings.js';
import { Divergence, type Simulation } from '../step.js';
import { OUTLOOK, SAMPLING } from '../tolerances.js';
import type { LoadingResult, Watchers } from './loading-result.js';
import { launcher, settle, settleTime } from './settle.js';

/** A loading that is a function of time. */
export interface Program {
  readonly duration: number;
  /** What counts as a fall in the end, and what as the collapse that may stop the run. */
  readonly severity: Severity;
  readonly stopsAt: Severity;
  readonly alwaysStops?: boolean;
  /** Whether only gravity acts, so that the end of the run can show drift and creep. */
  readonly isRest?: boolean;
  /** Whether the structure is left to itself at the end, and whether the run then goes on until its fate is certain. */
  readonly endsFree?: boolean;
  readonly waitsForOutcome?: boolean;
  readonly headings?: readonly Heading[];
  /** Called before each step in which gravity rises. */
  readonly whileSettling?: () => void;
  /** Takes the step from a time. */
  advance(time: number): void;
  /** The values of its columns, now. */
  values?(): number[];
  ground?(): Partial<Pick<Frame, 'groundDisplacement' | 'tilt'>>;
  /** Called regularly until the structure has collapsed. */
  whileStanding?(): void;
  /** The largest so far, for a loading whose peak is a force's. */
  readonly peakForce?: () => number;
  readings?(): Readings;
  measures?(collapsed: boolean): Partial<LoadingResult['measures']>;
}

export function restProgram(sim: Simulation, duration: number): Program {
  const gravity: Vec3 = [0, 0, -sim.setup.scene.gravity];
  return {
    duration,
    severity: 'displaced',
    stopsAt: 'down',
    isRest: true,
    endsFree: true,
    advance: () => sim.step(gravity),
  };
}

export const stepsOf = (duration: number, step: number): number => Math.ceil(duration / step - 1e-6);

/** Settles the structure, and steps it through a program. */
export async function runProgram(sim: Simulation, program: Program, watchers: Watchers): Promise<LoadingResult> {
  const { setup } = sim;
  const { timeScale, shortestTimeScale, scene, experiment } = setup;
  const interval = setup.settings.step;
  const steps = stepsOf(program.duration, interval);
  const allSteps = steps + settleTime(setup) / interval;
  const mostRows = Math.min(SAMPLING.mostRows, SAMPLING.mostValues / (6 * scene.tracked.length));
  const every = {
    row: Math.max(sim.stepsIn(SAMPLING.row * shortestTimeScale), Math.ceil(steps / mostRows)),
    judge: sim.stepsIn(SAMPLING.collapse * shortestTimeScale),
    penetration: Math.max(sim.stepsIn(SAMPLING.penetration * shortestTimeScale), SAMPLING.fewestStepsBetweenContacts),
    outlook: sim.stepsIn(OUTLOOK.interval * timeScale),
  };
  const watchedFrom = steps - sim.stepsIn(OUTLOOK.quiet * timeScale);
  const lastStep = steps + (program.waitsForOutcome ? sim.stepsIn(OUTLOOK.longestWait * timeScale) : 0);
  const pause = (): Promise<void> => watchers.pause(Math.min(1, sim.stepsTaken / allSteps));
  const judge = new CollapseJudge(setup);
  const impacts = new ImpactFinder();
  const dummyLoads = setup.dummies.length > 0 ? new DummyLoads(sim) : undefined;
  const joints = watchers.joints && new JointWatch(sim, watchers.joints, program.peakForce);
  const launch = launcher(sim);
  const stops = program.alwaysStops || experiment.collapse.stop;
  const collapseLimit = experiment.collapse.displacement;
  const rows: number[][] = [];
  const framesShown = watchers.observers.map(() => 0);
  let readings: Readings = {};
  let restWatch: RestWatch | undefined;
  let outlook: Outlook | undefined;
  let unfinished: number | undefined;
  let hasCollapsed = false;
  let divergence: string | undefined;
  sim.showsForces =
    watchers.observers.some((observer) => observer.wantsContacts && observer.interval < Infinity) ||
    Boolean(watchers.joints?.at?.length);

  function show(observer: Observer, contacts?: Contact[]): void {
    const { time } = sim.totals;
    observer.onFrame({ time, state: sim.state, groundDisplacement: ZERO, tilt: 0, ...program.ground?.(), contacts });
  }

  function record(step: number, isLast: boolean): void {
    const { time } = sim.totals;
    if (!watchers.dropsHistory && (step % every.row === 0 || isLast)) rows.push(rowOf(sim, program.values?.() ?? []));
    for (let i = 0; i < framesShown.length; i++) {
      const observer = watchers.observers[i];
      if (!isLast && time + interval / 2 < framesShown[i] * observer.interval) continue;
      framesShown[i] = Math.floor((time + interval / 2) / observer.interval) + 1;
      show(observer, observer.wantsContacts ? sim.contacts() : undefined);
    }
    dummyLoads?.update(time);
    joints?.look(hasCollapsed);
  }

  function lookForCollapse(): void {
    // A limit of displacement counts whenever it is passed, so the judge goes on looking.
    if (hasCollapsed && !collapseLimit) return;
    const stood = !hasCollapsed;
    hasCollapsed = judge.isCollapse(judge.fallen(sim.state, program.stopsAt));
    if (!hasCollapsed) program.whileStanding?.();
    else if (stood) readings = worstOf(readings, { engine: sim.world.checks?.() });
  }

  function takeReadings(): void {
    const now = { penetration: penetrationOf(sim), slip: sim.bonds?.slip(), engine: sim.world.checks?.() };
    readings = worstOf(readings, now);
  }

  /** Returns whether it was the last. */
  function takeStep(step: number): boolean {
    const time = (step - 1) * interval;
    if (program.isRest && step > 0.75 * steps) restWatch ??= new RestWatch(sim, steps - step + 1);
    if (program.endsFree && step > watchedFrom) outlook ??= new Outlook(sim, judge);
    launch(time + interval);
    program.advance(time);
    restWatch?.afterStep();
    impacts.add(step * interval, sim.tracked.firstTurn);
    if (step % every.judge === 0) lookForCollapse();
    const isDue = step >= steps && ((step - steps) % every.outlook === 0 || step === lastStep);
    if (step % every.judge === 0 || isDue) outlook?.look();
    if (isDue) unfinished = outlook?.risk();
    const isCertain = isDue && (unfinished ?? 0) <= OUTLOOK.safeShare;
    const isLast = isCertain || step >= lastStep || (hasCollapsed && Boolean(stops));
    if (!hasCollapsed && !sim.isResting && (step % every.penetration === 0 || isLast)) takeReadings();
    record(step, isLast);
    return isLast;
  }

  try {
    readings = await settle(sim, pause, program.whileSettling);
    impacts.add(0, sim.tracked.firstTurn);
    launch(0);
    record(0, false);
    for (let step = 1; !takeStep(step); step++) if (sim.isDueToPause) await pause();
  } catch (error) {
    if (!(error instanceof Divergence)) throw error;
    divergence = error.message;
    for (const observer of watchers.observers) if (observer.interval === Infinity) show(observer);
    if (rows.at(-1)?.[0] !== sim.totals.time) rows.push(rowOf(sim, program.values?.() ?? []));
  }

  const collapse = judge.measures(sim.state, program.severity);
  const atRest = restWatch && !divergence ? restWatch.readings() : {};
  readings = worstOf(readings, atRest, program.readings?.() ?? {}, { ground: countBelowGround(setup, sim.state) });
  readings.unfinished = collapse.collapsed || divergence ? undefined : (readings.unfinished ?? unfinished);
  // A structure that cannot stand has not drifted.
  if (program.isRest && (collapse.collapsed || sim.bonds?.brokenCount))
    readings = { ...readings, drift: undefined, creep: undefined };
  const request = divergence ? undefined : debrisRequestOf(experiment);
  const { impactTimes, peakRotations } = impacts;
  return {
    measures: {
      ...collapse,
      impactTimes,
      peakRotations,
      ...program.measures?.(collapse.collapsed),
      blocks: measureBlocks(setup, sim.totals.blockPeaks, sim.state),
      ...(!divergence && { reactions: measureReactions(sim) }),
    },
    joints: joints?.finish(collapse.collapsed, divergence !== undefined),
    debris: request && measureRubble(setup, request, sim.state, dummyLoads?.outcomes()),
    history: historyOf(setup, program.headings ?? [], rows),
    totals: sim.totals,
    readings,
    steps: sim.stepsTaken,
    divergence,
  };
}
