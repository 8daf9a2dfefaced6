import type { World } from '@dimforge/rapier3d-simd-compat';
import type { Vec3 } from '../../geometry/vector.js';
import type { BodyId, Scene } from '../../model/scene.js';
import { POSITION, ROTATION, SPIN, STATE_STRIDE, VELOCITY } from '../../model/state.js';
import { indexOf, type Handles } from './bodies.js';
import type { Kernel } from './kernel.js';
import { fromXyz, fromXyzw, toXyz } from './module.js';

/** What is done to every body in every step. */
export interface BodyAccess {
  read(world: World, ids: readonly BodyId[], into: Float64Array): void;
  setForce(world: World, id: BodyId, force: Vec3, torque: Vec3): void;
}

/** In words of four bytes, in the binary that kernel.ts checks: where the set keeps the address of its records, and those. */
const RECORDS = 122;
const BODY = { size: 116, rotation: 4, position: 8, velocity: 74, spin: 77, force: 95, torque: 98 };

export const bodyAccess = (kernel: Kernel | undefined, scene: Scene, handles: Handles): BodyAccess =>
  kernel ? inMemory(kernel, scene) : throughBindings(handles);

/** Rapier's bindings call out to JavaScript for each number, which takes ten times as long. */
function inMemory(kernel: Kernel, scene: Scene): BodyAccess {
  const first = BODY.size * indexOf(scene, 0);
  const recordsOf = ({ bodies: { raw } }: World): number =>
    first + (kernel.memory.integers[((raw as unknown as { __wbg_ptr: number }).__wbg_ptr >>> 2) + RECORDS] >>> 2);
  return {
    read(world, ids, into) {
      const { floats } = kernel.memory;
      const records = recordsOf(world);
      for (const id of ids) {
        const from = records + BODY.size * id;
        const at = STATE_STRIDE * id;
        for (let i = 0; i < 3; i++) {
          into[at + POSITION + i] = floats[from + BODY.position + i];
          into[at + VELOCITY + i] = floats[from + BODY.velocity + i];
          into[at + SPIN + i] = floats[from + BODY.spin + i];
        }
        for (let i = 0; i < 4; i++) into[at + ROTATION + i] = floats[from + BODY.rotation + i];
      }
    },
    setForce(world, id, force, torque) {
      const { floats } = kernel.memory;
      const at = recordsOf(world) + BODY.size * id;
      for (let i = 0; i < 3; i++) {
        floats[at + BODY.force + i] = force[i];
        floats[at + BODY.torque + i] = torque[i];
      }
    },
  };
}

const throughBindings = (handles: Handles): BodyAccess => ({
  read(world, ids, into) {
    for (const id of ids) {
      const body = world.getRigidBody(handles.bodies[id]);
      into.set(fromXyz(body.translation()), STATE_STRIDE * id + POSITION);
      into.set(fromXyzw(body.rotation()), STATE_STRIDE * id + ROTATION);
      into.set(fromXyz(body.linvel()), STATE_STRIDE * id + VELOCITY);
      into.set(fromXyz(body.angvel()), STATE_STRIDE * id + SPIN);
    }
  },
  setForce(world, id, force, torque) {
    const body = world.getRigidBody(handles.bodies[id]);
    body.resetForces(false);
    body.resetTorques(false);
    body.addForce(toXyz(force), false);
    body.addTorque(toXyz(torque), false);
  },
});
