import type { Pose } from '../geometry/rotation.js';
import { add, cross, subtract, ZERO, type Vec3 } from '../geometry/vector.js';
import { GROUND, type BodyId } from './scene.js';

/** A state holds, for each body in turn: position, rotation, velocity and angular velocity, in the ground's frame. */
export const STATE_STRIDE = 13;
export const POSITION = 0;
export const ROTATION = 3;
export const VELOCITY = 7;
export const SPIN = 10;

export function startingState({ bodies }: { readonly bodies: readonly { readonly pose: Pose }[] }): Float64Array {
  const state = new Float64Array(STATE_STRIDE * bodies.length);
  bodies.forEach(({ pose }, id) => state.set([...pose.position, ...pose.rotation], STATE_STRIDE * id));
  return state;
}

export function vectorIn(state: ArrayLike<number>, body: BodyId, field: number): Vec3 {
  const at = STATE_STRIDE * body + field;
  return [state[at], state[at + 1], state[at + 2]];
}

export function poseIn(state: ArrayLike<number>, body: BodyId): Pose {
  const at = STATE_STRIDE * body + ROTATION;
  return {
    position: vectorIn(state, body, POSITION),
    rotation: [state[at], state[at + 1], state[at + 2], state[at + 3]],
  };
}

/** Of the point of a body that is at a place now. */
export function velocityAt(state: Float64Array, body: BodyId, point: Vec3): Vec3 {
  if (body === GROUND) return ZERO;
  const arm = subtract(point, vectorIn(state, body, POSITION));
  return add(vectorIn(state, body, VELOCITY), cross(vectorIn(state, body, SPIN), arm));
}

/** One point at which two bodies press on each other. */
export interface Contact {
  /** Either may be the ground. */
  readonly bodies: readonly [BodyId, BodyId];
  readonly point: Vec3;
  /** From the first body to the second. */
  readonly normal: Vec3;
  /** How far the blocks' true surfaces overlap, m. */
  readonly depth: number;
  /** N */
  readonly normalForce: number;
  /** On the second body, N. Null where the engine does not report it. */
  readonly frictionForce: Vec3 | null;
}

/** One instant of a run. */
export interface Frame {
  readonly time: number;
  /** Valid only during the call that delivers it: copy what you keep. */
  readonly state: Float64Array;
  /** How far the ground has moved, m. */
  readonly groundDisplacement: Vec3;
  /** How far the ground is tilted toward the loading's azimuth, °. */
  readonly tilt: number;
  /** Present for an observer that asks for them. */
  readonly contacts?: readonly Contact[];
}

/** Watches a run, and never changes its result. A tilt search shows its rise to collapse, once the search is over. */
export interface Observer {
  /** The time between frames, s. The first and the last instant always come, and with `Infinity` no other. */
  readonly interval: number;
  readonly wantsContacts?: boolean;
  onFrame(frame: Frame): void;
}
