import type { Engine, World } from '../adapters/engine.js';
import type { Pose } from '../model/rotation.js';
import type { Scene } from '../model/scene.js';
import { POSITION, STATE_STRIDE } from '../model/state.js';
import { add, byAxis, length, subtract, type Vec3 } from '../model/vector.js';
import type { Setup } from './stage.js';

/** In extents of the structure. Nearer than this, moving it would gain less than two bits. */
const FAR = 4;

/** A run's world. The engines work in single precision, so a structure far from the origin is moved there, unseen. */
export async function openWorld(engine: Engine, { scene, scale, settings }: Setup): Promise<World> {
  const { min, max } = scene.bounds;
  const middle = byAxis((axis) => (axis === 2 && scene.ground ? 0 : (min[axis] + max[axis]) / 2));
  if (length(middle) < FAR * scale.extent) return engine.createWorld(scene, settings);

  const world = await engine.createWorld(seenFrom(middle, scene), settings);
  const moving = scene.bodies.flatMap(({ motion }, id) => (motion === 'fixed' ? [] : STATE_STRIDE * id + POSITION));
  return {
    build: world.build,
    adjustments: world.adjustments,
    step: () => world.step(),
    setGravity: (gravity) => world.setGravity(gravity),
    setForce: (body, force, torque) => world.setForce(body, force, torque),
    setVelocity: (body, velocity) => world.setVelocity(body, velocity),
    readState(into) {
      world.readState(into);
      for (const at of moving) for (let axis = 0; axis < 3; axis++) into[at + axis] += middle[axis];
    },
    contacts: (of) => world.contacts(of).map((contact) => ({ ...contact, point: add(contact.point, middle) })),
    save: () => world.save(),
    restore: (snapshot) => world.restore(snapshot),
    [Symbol.dispose]: () => world[Symbol.dispose](),
  };
}

function seenFrom(origin: Vec3, scene: Scene): Scene {
  const point = (position: Vec3): Vec3 => subtract(position, origin);
  const pose = ({ position, rotation }: Pose): Pose => ({ position: point(position), rotation });
  return {
    ...scene,
    ground: scene.ground && { ...scene.ground, pose: pose(scene.ground.pose) },
    bodies: scene.bodies.map((body) => ({ ...body, pose: pose(body.pose), upright: pose(body.upright) })),
    joints: scene.joints.map((joint) => ({ ...joint, corners: joint.corners.map(point) })),
    bounds: { min: point(scene.bounds.min), max: point(scene.bounds.max) },
  };
}
