import { GROUND, type Scene } from '../../model/scene.js';
import { BODY, POINT } from './layout.js';
import type { Ammo, ContactCallback } from './module.js';
import type { BulletSettings } from './settings.js';

/** Turning a friction axis all the way in each step overstates a joint's twist strength by a quarter. */
const TURN_SHARE = 0.05;
/** In Bullet's units: so far apart that the solver leaves the point alone. */
const APART = 1e6;

/** What Bullet calls for each contact point, between finding it and solving for it. */
export function contactCallback(ammo: Ammo, scene: Scene, { bullet }: BulletSettings): ContactCallback {
  const bothSkins = 2 * bullet.skin * bullet.lengthScale;
  const setPair = bullet.pairFriction && !hasOneFriction(scene) ? pairSetter(scene) : undefined;
  const { roundCone } = bullet;
  return (address, bodyA, bodyB) => {
    const heap = ammo.HEAPF32;
    const point = address >> 2;
    heap[point + POINT.distance] += bothSkins;
    setPair?.(heap, ammo.HEAP32, point, bodyA >> 2, bodyB >> 2);
    if (roundCone) {
      turnFriction(heap, point);
      ammo.HEAPU8[address + 4 * POINT.directionsSet] = 1;
    }
    return 0;
  };
}

/** Then the root of that friction on each body gives it, since Bullet multiplies the two. */
export function hasOneFriction({ friction, materials }: Scene): boolean {
  return (
    friction.flat().every((value) => value === friction[0][0]) && materials.every(({ restitution }) => !restitution)
  );
}

type PairSetter = (heap: Float32Array, integers: Int32Array, point: number, bodyA: number, bodyB: number) => void;

function pairSetter({ bodies, ground, friction, materials }: Scene): PairSetter {
  const materialOf = (id: number, child: number): number => {
    if (id === GROUND) return ground!.material;
    const { shapes } = bodies[id];
    return shapes[shapes.length > 1 ? child : 0].material;
  };
  return (heap, integers, point, bodyA, bodyB) => {
    const a = materialOf(integers[bodyA + BODY.userIndex], integers[point + POINT.childOfA]);
    const b = materialOf(integers[bodyB + BODY.userIndex], integers[point + POINT.childOfB]);
    heap[point + POINT.friction] = friction[a][b];
    const restitution = Math.min(materials[a].restitution, materials[b].restitution);
    // Only a point that closes bounces: one that bears load would shiver, and one braked ahead would lose its speed.
    const isClosing = restitution > 0 && heap[point + POINT.impulse] === 0;
    heap[point + POINT.restitution] = isClosing ? restitution : 0;
    if (isClosing && heap[point + POINT.distance] > 0) heap[point + POINT.distance] = APART;
  };
}

/**
 * Bullet limits friction along two axes, which makes a square of the cone. This turns the first axis a little toward
 * the last step's force, and scales that force back into the cone, so that it is a valid warm start. The axis's angle
 * lives in the point's user data, the only field that outlasts a point's replacement.
 */
function turnFriction(heap: Float32Array, point: number): void {
  const first = heap[point + POINT.lateral1];
  const second = heap[point + POINT.lateral2];
  const squared = first * first + second * second;
  let angle = heap[point + POINT.userData];
  if (squared > 0) {
    const limit = heap[point + POINT.friction] * heap[point + POINT.impulse];
    const kept = squared > limit * limit ? limit / Math.sqrt(squared) : 1;
    const turn = TURN_SHARE * Math.atan(second / first);
    // The turn is under 0.08 rad, where these series are as good as single precision needs.
    const cosine = 1 - (turn * turn) / 2;
    const sine = turn - (turn * turn * turn) / 6;
    heap[point + POINT.lateral1] = kept * (cosine * first + sine * second);
    heap[point + POINT.lateral2] = kept * (cosine * second - sine * first);
    angle += turn;
    if (Math.abs(angle) > Math.PI) angle -= Math.sign(angle) * 2 * Math.PI;
    heap[point + POINT.userData] = angle;
  }

  const nx = heap[point + POINT.normalOnB];
  const ny = heap[point + POINT.normalOnB + 1];
  const nz = heap[point + POINT.normalOnB + 2];
  // The angle counts from a tangent that must not jump between steps. This one jumps only at normals that no regular
  // structure has, whereas a switch at 45° would fall on the joints of an arch.
  const isSteep = Math.abs(nz) > 0.7312;
  const ux = isSteep ? 0 : -ny;
  const uy = isSteep ? -nz : nx;
  const uz = isSteep ? ny : 0;
  const vx = ny * uz - nz * uy;
  const vy = nz * ux - nx * uz;
  const vz = nx * uy - ny * ux;
  const unit = 1 / Math.sqrt(ux * ux + uy * uy + uz * uz);
  const c = Math.cos(angle) * unit;
  const s = Math.sin(angle) * unit;
  heap[point + POINT.direction1] = c * ux + s * vx;
  heap[point + POINT.direction1 + 1] = c * uy + s * vy;
  heap[point + POINT.direction1 + 2] = c * uz + s * vz;
  heap[point + POINT.direction2] = c * vx - s * ux;
  heap[point + POINT.direction2 + 1] = c * vy - s * uy;
  heap[point + POINT.direction2 + 2] = c * vz - s * uz;
}
