import type { Frame } from '../../model/state.js';
import { CollapseJudge, type Severity } from '../collapse.js';
import { historyOf, rowOf, type Heading } from '../history.js';
import { ImpactFinder } from '../impacts.js';
import { Divergence, type Rig } from '../rig.js';
import { countBelowGround, penetrationOf, RestWatch, worstOf, type Vitals } from '../vitals.js';
import { launcher } from './launch.js';
import type { Outcome, Watchers } from './loading-run.js';
import { settle, settleTime } from './settle.js';

/** A loading that is a function of time. */
export interface Program {
  readonly duration: number;
  /** What counts as a fall in the end, and what as the collapse that may stop the run. */
  readonly severity: Severity;
  readonly stopsAt: Severity;
  readonly alwaysStops?: boolean;
  /** Whether only gravity acts, so that the end of the run can show drift and creep. */
  readonly isRest?: boolean;
  readonly headings: readonly Heading[];
  /** Called before each step in which gravity rises. */
  readonly whileSettling?: () => void;
  /** Takes the step from a time. */
  advance(time: number): void;
  /** The values of its columns, now. */
  values(): number[];
  ground(): Pick<Frame, 'groundDisplacement' | 'tilt'>;
  /** Called regularly until the structure has collapsed. */
  whileStanding?(): void;
  vitals?(): Vitals;
  measures?(collapsed: boolean): Partial<Outcome['measures']>;
}

/** Histories are evenly spaced and no longer than this, so that memory does not grow with a run's length. */
const MOST_ROWS = 20_000;
const MOST_VALUES = 2_000_000;
/** In beats. */
const ROW_INTERVAL = 0.005;
const JUDGE_INTERVAL = 0.02;
const PENETRATION_INTERVAL = 0.5;
/** Reading the contacts costs as much as a few steps. */
const FEWEST_STEPS_BETWEEN_CONTACTS = 200;

export async function runProgram(rig: Rig, program: Program, watchers: Watchers): Promise<Outcome> {
  const { setup } = rig;
  const { beat, scene, settings, experiment } = setup;
  const steps = Math.ceil(program.duration / settings.step - 1e-6);
  const allSteps = steps + settleTime(setup) / settings.step;
  const mostRows = Math.min(MOST_ROWS, MOST_VALUES / (6 * scene.tracked.length));
  const every = {
    row: Math.max(rig.stepsIn(ROW_INTERVAL * beat), Math.ceil(steps / mostRows)),
    judge: rig.stepsIn(JUDGE_INTERVAL * beat),
    penetration: Math.max(rig.stepsIn(PENETRATION_INTERVAL * beat), FEWEST_STEPS_BETWEEN_CONTACTS),
  };
  const pause = (): Promise<void> => watchers.pause(rig.steps / allSteps);
  const judge = new CollapseJudge(setup);
  const impacts = new ImpactFinder();
  const launch = launcher(rig);
  const stops = program.alwaysStops || experiment.collapse.stop;
  const rows: number[][] = [];
  const framesShown = watchers.observers.map(() => 0);
  let vitals: Vitals = {};
  let restWatch: RestWatch | undefined;
  let hasCollapsed = false;
  let divergence: string | undefined;

  function record(step: number, isLast: boolean): void {
    const time = (rig.tally.time = step * settings.step);
    if (step % every.row === 0 || isLast) rows.push(rowOf(rig, program.values()));
    for (let i = 0; i < framesShown.length; i++) {
      const observer = watchers.observers[i];
      if (!isLast && time + settings.step / 2 < framesShown[i] * observer.interval) continue;
      framesShown[i] = Math.floor((time + settings.step / 2) / observer.interval) + 1;
      const { groundDisplacement, tilt } = program.ground();
      const contacts = observer.wantsContacts ? rig.world.contacts() : undefined;
      observer.onFrame({ time, state: rig.state, groundDisplacement, tilt, contacts });
    }
  }

  try {
    vitals = await settle(rig, pause, program.whileSettling);
    impacts.add(0, rig.turns[0].vector);
    launch(0);
    record(0, false);
    for (let step = 1; step <= steps; step++) {
      const time = (step - 1) * settings.step;
      if (program.isRest && step > 0.75 * steps) restWatch ??= new RestWatch(rig, steps - step + 1);
      launch(time + settings.step);
      program.advance(time);
      restWatch?.afterStep();
      impacts.add(step * settings.step, rig.turns[0].vector);
      // A limit of displacement counts whenever it is passed, so the judge goes on looking.
      if (step % every.judge === 0 && (!hasCollapsed || experiment.collapse.displacement)) {
        hasCollapsed = judge.isCollapse(judge.fallen(rig.state, program.stopsAt));
        if (!hasCollapsed) program.whileStanding?.();
      }
      const isLast = step === steps || (hasCollapsed && Boolean(stops));
      if (!hasCollapsed && (step % every.penetration === 0 || isLast)) {
        vitals = worstOf(vitals, { penetration: penetrationOf(rig), slip: rig.world.bonds?.slip() });
      }
      record(step, isLast);
      if (isLast) break;
      if (rig.isDueToPause) await pause();
    }
  } catch (error) {
    if (!(error instanceof Divergence)) throw error;
    divergence = error.message;
    if (rows.at(-1)?.[0] !== rig.tally.time) rows.push(rowOf(rig, program.values()));
  }

  const verdict = judge.verdict(rig.state, program.severity);
  const atRest = restWatch && !divergence ? restWatch.vitals() : {};
  vitals = worstOf(vitals, atRest, program.vitals?.() ?? {}, { ground: countBelowGround(setup, rig.state) });
  // A structure that cannot stand has not drifted.
  if (program.isRest && (verdict.collapsed || rig.world.bonds?.brokenCount()))
    vitals = { ...vitals, drift: undefined, creep: undefined };
  const { impactTimes, peakRotations } = impacts;
  return {
    measures: { ...verdict, impactTimes, peakRotations, ...program.measures?.(verdict.collapsed) },
    history: historyOf(setup, program.headings, rows),
    tally: rig.tally,
    vitals,
    steps: rig.steps,
    divergence,
  };
}
