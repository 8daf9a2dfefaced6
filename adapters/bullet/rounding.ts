import type { Scene } from '../../model/scene.js';
import { remotenessOf } from '../checks.js';
import { BODY } from './layout.js';
import type { Ammo } from './module.js';

/** In a block's own length. Nearer than this, what rounding loses is below the give of its joints. */
const FAR = 50;

/**
 * Far from the origin, a substep's move may be less than a position's last bit, and be lost. This returns what to call
 * after each substep to carry the loss on until it counts. The carry is in the heap, so that a snapshot has it.
 */
export function roundingCarrier(ammo: Ammo, { bodies }: Scene, words: readonly number[], substep: number): () => void {
  const far = words.filter((_, id) => bodies[id].motion !== 'fixed' && remotenessOf(bodies[id]) > FAR);
  const carried = ammo._malloc(4 * 3 * far.length) >> 2;
  ammo.HEAPF32.fill(0, carried, carried + 3 * far.length);
  return () => {
    if (far.length === 0) return;
    const heap = ammo.HEAPF32;
    for (let i = 0; i < far.length; i++) {
      for (let axis = 0; axis < 3; axis++) {
        const at = far[i] + BODY.origin + axis;
        const move = heap[far[i] + BODY.velocity + axis] * substep;
        // A move rounds in the same way from the new position as it did from the old.
        const lost = move - (Math.fround(heap[at] + move) - heap[at]);
        const exact = heap[at] + heap[carried + 3 * i + axis] + lost;
        heap[at] = exact;
        heap[carried + 3 * i + axis] = exact - heap[at];
      }
    }
  };
}
