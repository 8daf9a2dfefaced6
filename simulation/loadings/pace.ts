import type { BodyId } from '../../model/scene.js';
import type { Rig } from '../rig.js';
import type { Setup } from '../stage.js';
import { farthestMove } from '../survey.js';

// Times are in beats, and speeds in rest speeds.
/** A speed is a move over a window, which leaves out a solver's jitter; rest is judged over several, which leaves out its ringing. */
const WINDOW = 0.125;
const WINDOWS_AT_REST = 4;
/** Rounding alone moves a block this fast. */
const NOISE = 0.05;
const SLOW = 20;
const RUNNING = 60;
/** A structure that neither rests nor falls by then stands, unless it is still gathering speed. */
const LONG_HOLD = 20;
const LONGEST_HOLD = 400;
/** Creep is judged over two stretches of this many windows. One that loses more than this share may be about to stop. */
const WINDOWS_OF_CREEP = 16;
const STEADY_LOSS = 0.2;
/** The engines round a position to this share of its size. */
const SINGLE_PRECISION = 2 ** -24;

/**
 * The fastest that rounding can keep a structure creeping, in rest speeds. Every substep rounds each block's position,
 * friction does not take the error back, and the errors of the joints above one another add up like a random walk.
 */
function roundingCreep({ scale, settings, restSpeed }: Setup): number {
  const perJoint = (SINGLE_PRECISION * scale.extent * settings.substeps) / settings.step;
  return Math.min(SLOW, (Math.sqrt(scale.stackDepth) * perJoint) / restSpeed);
}

const isDamped = ({ scene, free, experiment }: Setup): boolean =>
  free.some((id) => scene.bodies[id].damping > 0) || experiment.springs.some(({ damping }) => damping > 0);

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value) / values.length;

/** How fast the quickest block of a structure moves during a hold, and where that is heading. */
export class Pace {
  readonly windowSteps: number;
  /** The net speed over the last few windows, m/s. */
  drift = 0;
  /** One for each window since the table stopped, after one for the last window of its rise. */
  readonly speeds: number[] = [];
  private speed = 0;
  /** The net speed since the hold began. */
  private headway = 0;
  private states: Float64Array[];
  private readonly start: { readonly state: Float64Array; readonly time: number };

  constructor(private readonly rig: Rig) {
    this.windowSteps = rig.stepsIn(WINDOW * rig.setup.beat);
    this.start = { state: rig.state.slice(), time: rig.tally.time };
    this.states = [this.start.state];
  }

  /** Call at the end of each window. */
  measure(bodies: readonly BodyId[], isHeld: boolean): void {
    const { state, setup, tally } = this.rig;
    const window = this.windowSteps * setup.settings.step;
    this.speed = farthestMove(this.states.at(-1)!, state, bodies) / window / setup.restSpeed;
    this.drift = farthestMove(this.states[0], state, bodies) / (this.states.length * window);
    this.headway = farthestMove(this.start.state, state, bodies) / (tally.time - this.start.time) / setup.restSpeed;
    this.states = [...this.states.slice(1 - WINDOWS_AT_REST), state.slice()];
    if (isHeld) this.speeds.push(this.speed);
  }

  get isRunning(): boolean {
    return this.speed > RUNNING;
  }

  get isSlowing(): boolean {
    return this.speeds.length > 1 && this.speed < SLOW && this.speed <= Math.max(NOISE, this.speeds.at(-2)!);
  }

  get isAtRest(): boolean {
    if (this.speeds.length <= WINDOWS_AT_REST || this.drift >= this.rig.setup.restSpeed) return false;
    const recent = this.speeds.slice(-WINDOWS_AT_REST);
    // Just past its limit, a structure starts too slowly to tell by its speed, but it never stops gaining.
    return this.speed < NOISE || recent.some((speed, i) => i > 0 && speed <= recent[i - 1]);
  }

  /**
   * Past its limit a structure gains speed, and short of it friction stops it. One that does neither, at a speed that
   * rounding can explain, shows the engine's errors more than its load. Waiting would only let them wear it down.
   */
  get isCreeping(): boolean {
    if (this.speeds.length < 2 * WINDOWS_OF_CREEP) return false;
    const earlier = mean(this.speeds.slice(-2 * WINDOWS_OF_CREEP, -WINDOWS_OF_CREEP));
    const later = mean(this.speeds.slice(-WINDOWS_OF_CREEP));
    return later <= earlier && later > (1 - STEADY_LOSS) * earlier && later < roundingCreep(this.rig.setup);
  }

  get hasRunOut(): boolean {
    const held = this.speeds.length * WINDOW;
    const isGaining = this.speed > Math.min(SLOW, 1.1 * this.speeds[this.speeds.length >> 1]);
    if (held < (isGaining ? LONGEST_HOLD : LONG_HOLD)) return false;
    // Damping holds a slide to a steady speed. As long as it makes headway, it must end in a fall.
    return !(this.headway > 1 && isDamped(this.rig.setup));
  }
}
