import type { TiltLoading } from '../../model/loading.js';
import { CollapseJudge } from '../collapse.js';
import { historyOf, rowOf } from '../history.js';
import { findMechanism } from '../mechanism.js';
import { Divergence, type Checkpoint, type Rig } from '../rig.js';
import { countBelowGround, worstOf, type Vitals } from '../vitals.js';
import { keepFrame, type Aim, type HoldOutcome, type HoldTask } from './hold.js';
import { launcher } from './launch.js';
import type { Outcome, Watchers } from './loading-run.js';
import { settle } from './settle.js';
import { TILT_HEADINGS } from './tilt-ramp.js';
import { HoldSchedule, type HoldWorkers } from './tilt-schedule.js';
import { searchTilt, type Bracket, type Holder } from './tilt-search.js';

export type { HoldWorkers };

const STEEPEST = 90;
/** ° */
const LONGEST_STRIDE = 4;
/** Of the block size. */
const STRIDE_MOVE = 0.04;
/** A search does not know how long it will take, so its progress nears 1 on this scale, in beats. */
const TYPICAL_SEARCH = 15;

/** Brackets the collapse angle by holding the table at angles that are multiples of the resolution. */
export async function runTilt(
  rig: Rig,
  { resolution }: TiltLoading,
  watchers: Watchers,
  workers?: HoldWorkers,
): Promise<Outcome> {
  const { setup } = rig;
  const { observers } = watchers;
  const angleAt = (index: number): number => Number((index * resolution).toPrecision(12));
  const pause = (): Promise<void> =>
    watchers.pause(1 - Math.exp(-rig.steps / rig.stepsIn(TYPICAL_SEARCH * setup.beat)));
  const frames = observers.length
    ? {
        interval: Math.min(...observers.map(({ interval }) => interval)),
        withContacts: observers.some(({ wantsContacts }) => wantsContacts),
      }
    : undefined;
  workers?.prepare(setup.experiment, setup.settings);

  const level = await settleLevel(rig, pause, frames);
  await using schedule = new HoldSchedule(rig, level.end, pause, workers);
  const taskFor = (from: Checkpoint, fromIndex: number, index: number, aim: Aim): HoldTask => ({
    from,
    fromAngle: angleAt(fromIndex),
    angle: angleAt(index),
    aim,
    frames,
  });
  const holder: Holder = {
    expect: (...request) => schedule.expect(taskFor(...request)),
    hold: (...request) => schedule.hold(taskFor(...request)),
  };
  const lattice = {
    top: Math.floor(STEEPEST / resolution + 1e-9),
    longestStride: Math.max(1, Math.round(LONGEST_STRIDE / resolution)),
    strideMove: STRIDE_MOVE * setup.scale.blockSize,
  };
  const bracket = level.divergence
    ? { path: [], fall: { index: 0, outcome: level } }
    : await searchTilt(level, lattice, holder);
  const shown = shownHolds(bracket);
  for (const { state, ...frame } of shown.flatMap((outcome) => outcome.frames)) {
    for (const observer of observers) observer.onFrame({ ...frame, state: Float64Array.from(state) });
  }

  const { end, divergence } = shown.at(-1)!;
  const lastStableAngle = bracket.path.length > 0 ? angleAt(bracket.path.at(-1)!.index) : null;
  const firstCollapseAngle = bracket.fall && !divergence ? angleAt(bracket.fall.index) : null;
  const collapseAngle = firstCollapseAngle && Number(((lastStableAngle! + firstCollapseAngle) / 2).toPrecision(12));
  const verdict = new CollapseJudge(setup).verdict(end.state, 'displaced');
  const parts = verdict.collapsed ? { parts: findMechanism(setup, end.state) } : {};
  return {
    measures: { ...verdict, collapseAngle, lastStableAngle, firstCollapseAngle, ...parts },
    history: historyOf(
      setup,
      TILT_HEADINGS,
      shown.flatMap(({ rows }) => rows),
    ),
    tally: end.tally,
    end,
    vitals: worstOf(...bracket.path.map(({ outcome }) => outcome.vitals), {
      ground: countBelowGround(setup, end.state),
    }),
    steps: schedule.steps,
    divergence,
  };
}

async function settleLevel(rig: Rig, pause: () => Promise<void>, frames: HoldTask['frames']): Promise<HoldOutcome> {
  let vitals: Vitals = {};
  let divergence: string | undefined;
  try {
    vitals = await settle(rig, pause);
    launcher(rig)(0);
  } catch (error) {
    if (!(error instanceof Divergence)) throw error;
    divergence = error.message;
  }
  const end = divergence ? { snapshot: new Uint8Array(), state: rig.state, tally: rig.tally } : rig.save();
  const kept = frames ? [keepFrame(rig, 0, frames.withContacts && !divergence)] : [];
  return { verdict: 'slows', end, moved: 0, steps: 0, rows: [rowOf(rig, [0])], frames: kept, vitals, divergence };
}

/** The holds that follow one another up to the fall. A proof that the fall did not start from is a side track. */
function shownHolds({ path, fall }: Bracket): HoldOutcome[] {
  const fallBegins = fall?.outcome.rows[0]?.[0] ?? Infinity;
  const before = path.map(({ outcome }) => outcome).filter(({ end }) => end.tally.time < fallBegins);
  return fall ? [...before, fall.outcome] : before;
}
