import type { BodyId, Scene } from '../model/scene.js';
import { ROTATION, STATE_STRIDE } from '../model/state.js';

/** How a block has turned from upright. One is read in each step, so it is kept in place and makes no arrays. */
export class Turn {
  /** The axis times the angle, rad. */
  readonly vector = new Float64Array(3);
  /** Of the sine and the cosine of half the tilt. */
  private readonly squares = new Float64Array(2);
  private readonly at: number;
  private readonly upright: Float64Array;

  constructor({ bodies }: Scene, body: BodyId) {
    this.at = STATE_STRIDE * body + ROTATION;
    this.upright = Float64Array.from(bodies[body].upright.rotation);
  }

  read(state: Float64Array): this {
    const { at, upright, vector, squares } = this;
    const ax = state[at];
    const ay = state[at + 1];
    const az = state[at + 2];
    const aw = state[at + 3];
    const bx = -upright[0];
    const by = -upright[1];
    const bz = -upright[2];
    const bw = upright[3];
    const x = aw * bx + ax * bw + ay * bz - az * by;
    const y = aw * by - ax * bz + ay * bw + az * bx;
    const z = aw * bz + ax * by - ay * bx + az * bw;
    const w = aw * bw - ax * bx - ay * by - az * bz;
    const sine = Math.sqrt(x * x + y * y + z * z);
    const perSine = sine && ((w < 0 ? -2 : 2) * Math.atan2(sine, Math.abs(w))) / sine;
    vector[0] = x * perSine;
    vector[1] = y * perSine;
    vector[2] = z * perSine;
    squares[0] = x * x + y * y;
    squares[1] = z * z + w * w;
    return this;
  }

  /** The angle by which it tips the vertical, rad. */
  get tilt(): number {
    return 2 * Math.atan2(Math.sqrt(this.squares[0]), Math.sqrt(this.squares[1]));
  }
}
