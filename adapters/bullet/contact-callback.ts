import { GRAVITY } from '../../model/quantities.js';
import { GROUND, type Scene } from '../../model/scene.js';
import { BODY, POINT } from './layout.js';
import type { Ammo, ContactCallback } from './module.js';
import { turnFriction } from './round-cone.js';
import type { BulletSettings } from './settings.js';

/** In Bullet's units: so far apart that the solver leaves the point alone. */
const APART = 1e6;

/** What Bullet calls for each contact point, between finding it and solving for it. */
export function contactCallback(ammo: Ammo, scene: Scene, settings: BulletSettings): ContactCallback {
  const { bullet } = settings;
  const speedGainedInSubstep = ((scene.gravity || GRAVITY) * bullet.lengthScale * settings.step) / settings.substeps;
  const bothSkins = 2 * bullet.skin * bullet.lengthScale;
  const setPair = bullet.pairFriction && !hasOneFriction(scene) ? pairSetter(scene) : undefined;
  const { roundCone } = bullet;
  return (address, bodyA, bodyB) => {
    const heap = ammo.HEAPF32;
    const point = address >> 2;
    heap[point + POINT.distance] += bothSkins;
    setPair?.(heap, ammo.HEAP32, point, bodyA >> 2, bodyB >> 2);
    if (roundCone) {
      turnFriction(heap, point, bodyA >> 2, bodyB >> 2, speedGainedInSubstep);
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
