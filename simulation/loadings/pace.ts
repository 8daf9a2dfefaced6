import type { BodyId } from '../../model/scene.js';
import type { Rig } from '../rig.js';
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

/** How fast the quickest block of a structure moves during a hold, and where that is heading. */
export class Pace {
  readonly windowSteps: number;
  /** The net speed over the last few windows, m/s. */
  drift = 0;
  /** One for each window since the table stopped, after one for the last window of its rise. */
  readonly speeds: number[] = [];
  private speed = 0;
  private states: Float64Array[];

  constructor(private readonly rig: Rig) {
    this.windowSteps = rig.stepsIn(WINDOW * rig.setup.beat);
    this.states = [rig.state.slice()];
  }

  /** Call at the end of each window. */
  measure(bodies: readonly BodyId[], isHeld: boolean): void {
    const { state, setup } = this.rig;
    const window = this.windowSteps * setup.settings.step;
    this.speed = farthestMove(this.states.at(-1)!, state, bodies) / window / setup.restSpeed;
    this.drift = farthestMove(this.states[0], state, bodies) / (this.states.length * window);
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

  get hasRunOut(): boolean {
    const held = this.speeds.length * WINDOW;
    const isGaining = this.speed > Math.min(SLOW, 1.1 * this.speeds[this.speeds.length >> 1]);
    return held >= (isGaining ? LONGEST_HOLD : LONG_HOLD);
  }
}
