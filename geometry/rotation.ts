import { add, AXES, cross, dot, length, normalize, scale, tangents, toRadians, ZERO, type Vec3 } from './vector.js';

/** A unit quaternion: x, y, z, w. */
export type Quaternion = readonly [number, number, number, number];

export interface Pose {
  readonly position: Vec3;
  readonly rotation: Quaternion;
}

export const NO_ROTATION: Quaternion = [0, 0, 0, 1];
export const ORIGIN: Pose = { position: ZERO, rotation: NO_ROTATION };

/** The rotation that does `first` and then `second`. */
export function compose(second: Quaternion, first: Quaternion): Quaternion {
  return [
    second[3] * first[0] + second[0] * first[3] + second[1] * first[2] - second[2] * first[1],
    second[3] * first[1] - second[0] * first[2] + second[1] * first[3] + second[2] * first[0],
    second[3] * first[2] + second[0] * first[1] - second[1] * first[0] + second[2] * first[3],
    second[3] * first[3] - second[0] * first[0] - second[1] * first[1] - second[2] * first[2],
  ];
}

export const inverse = (q: Quaternion): Quaternion => [-q[0], -q[1], -q[2], q[3]];

export function rotate(q: Quaternion, v: Vec3): Vec3 {
  const tx = 2 * (q[1] * v[2] - q[2] * v[1]);
  const ty = 2 * (q[2] * v[0] - q[0] * v[2]);
  const tz = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + q[3] * tx + q[1] * tz - q[2] * ty,
    v[1] + q[3] * ty + q[2] * tx - q[0] * tz,
    v[2] + q[3] * tz + q[0] * ty - q[1] * tx,
  ];
}

export function aboutAxis(axis: Vec3, radians: number): Quaternion {
  return [...scale(axis, Math.sin(radians / 2)), Math.cos(radians / 2)];
}

/** Turns about the fixed x, y and z axes, in that order. */
export function fromEulerDegrees(angles: Vec3): Quaternion {
  return AXES.reduce((turned, axis, i) => compose(aboutAxis(axis, toRadians(angles[i])), turned), NO_ROTATION);
}

/** The axis of a rotation times its angle in radians, which is at most π. */
export function toRotationVector(q: Quaternion): Vec3 {
  const axis: Vec3 = [q[0], q[1], q[2]];
  const sine = length(axis);
  return sine === 0 ? ZERO : scale(axis, ((q[3] < 0 ? -2 : 2) * Math.atan2(sine, Math.abs(q[3]))) / sine);
}

/** The least rotation that takes one unit vector to another. */
export function between(from: Vec3, to: Vec3): Quaternion {
  const axis = cross(from, to);
  const sine = length(axis);
  return aboutAxis(sine > 1e-12 ? normalize(axis) : tangents(from)[0], Math.atan2(sine, dot(from, to)));
}

/** The rotation that takes the x and z axes to two given unit vectors at right angles. */
export function fromAxes(x: Vec3, z: Vec3): Quaternion {
  const tilt = between(AXES[2], z);
  const tiltedX = rotate(tilt, AXES[0]);
  return compose(aboutAxis(z, Math.atan2(dot(cross(tiltedX, x), z), dot(tiltedX, x))), tilt);
}

export const transform = (pose: Pose, point: Vec3): Vec3 => add(pose.position, rotate(pose.rotation, point));

/** Where something is in the outer frame, given its pose within `outer`. */
export function composePoses(outer: Pose, inner: Pose): Pose {
  return { position: transform(outer, inner.position), rotation: compose(outer.rotation, inner.rotation) };
}

export function inversePose(pose: Pose): Pose {
  const rotation = inverse(pose.rotation);
  return { position: rotate(rotation, scale(pose.position, -1)), rotation };
}
