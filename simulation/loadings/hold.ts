import type { Frame } from '../../model/state.js';
import { ZERO } from '../../model/vector.js';
import { CollapseJudge } from '../collapse.js';
import { rowOf } from '../history.js';
import { Divergence, type Checkpoint, type Rig } from '../rig.js';
import { farthestMove } from '../survey.js';
import { penetrationOf, type Vitals } from '../vitals.js';
import { smoothStep } from './loading-run.js';
import { tiltedGravity } from './tilt-ramp.js';

/**
 * How much a hold must find out. A `scout` gives up as soon as the structure runs, and a `pass` follows it until it
 * falls; both go on as soon as it slows. A `proof` waits until it is at rest.
 */
export type Aim = 'scout' | 'pass' | 'proof';

export interface HoldTask {
  readonly from: Checkpoint;
  /** ° */
  readonly fromAngle: number;
  readonly angle: number;
  readonly aim: Aim;
  /** How often to keep a frame, in s, and whether with contacts. */
  readonly frames?: { readonly interval: number; readonly withContacts: boolean };
}

export interface HoldOutcome {
  readonly verdict: 'stands' | 'slows' | 'runs' | 'falls';
  readonly end: Checkpoint;
  /** The farthest that a standing block moved in this hold, m. */
  readonly moved: number;
  readonly steps: number;
  readonly rows: number[][];
  readonly frames: KeptFrame[];
  readonly vitals: Vitals;
  readonly divergence?: string;
}

export type KeptFrame = Omit<Frame, 'state'> & { readonly state: Float32Array };

// Times are in beats, and speeds in rest speeds.
const TUNE = JSON.parse(process.env.TUNE ?? '{}');
/** The table takes this long times the root of the degrees to rise, which gives each rise the same jolt. */
const RISE = TUNE.rise ?? 0.6;
/** Speeds are measured over a window, which leaves out the jitter of a solver. */
const WINDOW = TUNE.window ?? 0.125;
const WINDOWS_AT_REST = 4;
const SLOW = TUNE.slow ?? 20;
const RUNNING = TUNE.running ?? 60;
/** A structure that neither rests nor falls by then stands, unless it is still gathering speed. */
const LONG_HOLD = 20;
const LONGEST_HOLD = 400;
const SHORTEST_FRAME_INTERVAL = 0.08;

/** Raises the table from one angle to another, and holds it there. The rig must be at `task.from`. */
export async function hold(rig: Rig, task: HoldTask, pause: () => Promise<void>): Promise<HoldOutcome> {
  const { setup } = rig;
  const { beat, restSpeed, scene, settings, experiment } = setup;
  const azimuth = experiment.loading.kind === 'tilt' ? experiment.loading.azimuth : 0;
  const judge = new CollapseJudge(setup);
  const riseSteps =
    task.angle === task.fromAngle ? 0 : rig.stepsIn(RISE * beat * Math.sqrt(task.angle - task.fromAngle));
  const windowSteps = rig.stepsIn(WINDOW * beat);
  const frameSteps = task.frames && rig.stepsIn(Math.max(task.frames.interval, SHORTEST_FRAME_INTERVAL * beat));
  const rows: number[][] = [];
  const frames: KeptFrame[] = [];
  const speeds: number[] = [];
  let standing = judge.counted;
  let windowStart = rig.state.slice();
  let verdict: HoldOutcome['verdict'] | undefined;
  let divergence: string | undefined;
  let step = 0;
  try {
    while (!verdict) {
      step++;
      const tilt = task.fromAngle + (task.angle - task.fromAngle) * smoothStep(step / riseSteps);
      rig.advance(tiltedGravity(scene.gravity, tilt, azimuth));
      // The windows end with the rise.
      if ((step - riseSteps) % windowSteps === 0) {
        const fallen = new Set(judge.fallen(rig.state, 'displaced'));
        // A loose stone that slides off must not keep the rest from counting as still.
        standing = judge.counted.filter((id) => !fallen.has(id));
        const speed = farthestMove(windowStart, rig.state, standing) / (windowSteps * settings.step * restSpeed);
        windowStart = rig.state.slice();
        if (step >= riseSteps) speeds.push(speed);
        rows.push(rowOf(rig, [tilt]));
        if (judge.isCollapse([...fallen])) verdict = 'falls';
        else if (task.aim === 'scout' && speed > RUNNING) verdict = 'runs';
        else verdict = judgeSpeeds(speeds, task.aim);
      }
      if (frameSteps && (step % frameSteps === 0 || verdict))
        frames.push(keepFrame(rig, tilt, task.frames.withContacts));
      if (rig.isDueToPause) await pause();
    }
  } catch (error) {
    if (!(error instanceof Divergence)) throw error;
    const end = { snapshot: task.from.snapshot, state: rig.state.slice(), tally: { ...rig.tally } };
    return { verdict: 'falls', end, moved: 0, steps: step, rows, frames, vitals: {}, divergence: error.message };
  }
  if (process.env.TRACE)
    console.log(
      task.aim,
      task.angle,
      verdict,
      step,
      (rig.survey.farthest * 1000).toFixed(2),
      speeds.map((s) => s.toPrecision(2)).join(' '),
    );
  const lastSpeed = speeds.at(-1)!;
  const vitals = verdict === 'stands' ? { penetration: penetrationOf(rig), undecided: lastSpeed * restSpeed } : {};
  const moved = farthestMove(task.from.state, rig.state, standing);
  return { verdict, end: rig.save(), moved, steps: step, rows, frames, vitals, divergence };
}

/** From the speeds in the windows since the rise ended, of which the first still belongs to the rise. */
function judgeSpeeds(speeds: readonly number[], aim: Aim): HoldOutcome['verdict'] | undefined {
  if (speeds.length < 2) return undefined;
  const [before, now] = speeds.slice(-2);
  if (aim !== 'proof' && now < SLOW && (now <= before || now < NOISE)) return 'slows';
  const recent = speeds.slice(-WINDOWS_AT_REST);
  const isGathering = (over: readonly number[]): boolean =>
    over.at(-1)! > NOISE && over.every((speed, i) => i === 0 || speed > over[i - 1]);
  if (speeds.length > WINDOWS_AT_REST && recent.every((speed) => speed < 1) && !isGathering(recent)) return 'stands';
  const held = speeds.length * WINDOW;
  if (held < LONG_HOLD) return undefined;
  const isFaster = now > 1.1 * speeds[speeds.length >> 1] || now > SLOW;
  return isFaster && held < LONGEST_HOLD ? undefined : 'stands';
}

/** Rounding alone moves a block this fast. */
const NOISE = 0.05;

export function keepFrame(rig: Rig, tilt: number, withContacts: boolean): KeptFrame {
  const contacts = withContacts ? { contacts: rig.world.contacts() } : {};
  return { time: rig.tally.time, state: Float32Array.from(rig.state), groundDisplacement: ZERO, tilt, ...contacts };
}
