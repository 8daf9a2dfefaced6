import type { World } from '@dimforge/rapier3d-simd-compat';
import { toRadians } from '../../model/vector.js';

/** Each step looks at one body in this many, since what turns as one is several bodies. */
const MOST_STRIDE = 8;

/**
 * Rapier reuses the contact of a pair that has not moved against each other, with its normal and its lever arms as they
 * stood in the ground's frame. Blocks that lean over together would then not feel their weight shift. This tells when a
 * body has turned so far that a step must find all contacts again.
 */
export class TurnWatch {
  /** Each body's rotation when the contacts were last found, and then the body to start the next look at. */
  readonly memory: Float32Array;
  private readonly rotation = new Float32Array(4);
  private readonly stride: number;
  /** Between two quaternions, squared. */
  private readonly farthest: number;

  constructor(
    world: World,
    private readonly handles: readonly number[],
    degrees: number,
  ) {
    this.memory = new Float32Array(4 * handles.length + 1);
    this.stride = Math.min(MOST_STRIDE, Math.ceil(handles.length / MOST_STRIDE));
    this.farthest = (2 * Math.sin(toRadians(degrees) / 4)) ** 2;
    this.remember(world);
  }

  /** Call once before each step. */
  isDue(world: World): boolean {
    const { memory, rotation, handles, stride } = this;
    const first = memory[4 * handles.length];
    memory[4 * handles.length] = (first + 1) % stride;
    for (let i = first; i < handles.length; i += stride) {
      world.bodies.raw.rbRotation(handles[i], rotation);
      let apart = 0;
      for (let k = 0; k < 4; k++) apart += (rotation[k] - memory[4 * i + k]) ** 2;
      if (apart <= this.farthest) continue;
      this.remember(world);
      return true;
    }
    return false;
  }

  private remember(world: World): void {
    this.handles.forEach((handle, i) => {
      world.bodies.raw.rbRotation(handle, this.rotation);
      this.memory.set(this.rotation, 4 * i);
    });
  }
}
