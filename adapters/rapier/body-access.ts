import type { World } from '@dimforge/rapier3d-simd-compat';
import { length, type Vec3 } from '../../geometry/vector.js';
import type { BodyId, Scene } from '../../model/scene.js';
import { POSITION, ROTATION, SPIN, STATE_STRIDE, VELOCITY } from '../../model/state.js';
import { indexOf, type Handles } from './bodies.js';
import type { Kernel } from './kernel.js';
import { fromXyz, fromXyzw, toXyz } from './module.js';

/** What is done to every body in every step. */
export interface BodyAccess {
  read(world: World, ids: readonly BodyId[], into: Float64Array): void;
  setForce(world: World, id: BodyId, force: Vec3, torque: Vec3): void;
  /** No corner of any of them moves faster, m/s. */
  topSpeed(world: World, ids: readonly BodyId[]): number;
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
  const reaches = Float64Array.from(scene.bodies, ({ size }) => length(size) / 2);
  return {
    topSpeed(world, ids) {
      const { floats } = kernel.memory;
      const records = recordsOf(world);
      const sizeAt = (at: number): number => Math.sqrt(floats[at] ** 2 + floats[at + 1] ** 2 + floats[at + 2] ** 2);
      let top = 0;
      for (const id of ids) {
        const at = records + BODY.size * id;
        top = Math.max(top, sizeAt(at + BODY.velocity) + reaches[id] * sizeAt(at + BODY.spin));
      }
      return top;
    },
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
  // Only the kernel could make use of a lower one.
  topSpeed: () => Infinity,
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
