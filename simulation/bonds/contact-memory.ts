import type { BodyId } from '../../model/scene.js';
import { STATE_STRIDE, VELOCITY } from '../../model/state.js';
import { BLOCK, SIX } from './layout.js';
import type { Linkage, List } from './linkage.js';

/** A body whose expected contacts would throw it off them. */
export interface Rebound {
  readonly id: BodyId;
  readonly expected: Float64Array;
}

/**
 * What the engine's contacts are expected to do to each bonded body in a step, learnt from the steps before. Learning
 * acts as a spring between a body and its bonds, of about its mass over the square of the step.
 */
export class ContactMemory {
  /** A body may leave its contacts by up to `reboundSpeed` in a step, m/s. */
  constructor(
    private readonly linkage: Linkage,
    private readonly reboundSpeed: number,
  ) {}

  /** Expects a contact to take over the impulses of a bond that breaks. */
  takeOver(bond: number, bodies: readonly BodyId[]): void {
    const { linkage } = this;
    for (const id of bodies) linkage.arrays.changes.fill(0, SIX * id, SIX * id + SIX);
    linkage.run('addToChanges', linkage.list([bond]));
    linkage.run('expectImpulses', linkage.list(bodies));
  }

  /** Those of a group's bodies that the solved velocities take off their contacts. */
  rebounds(bodies: readonly BodyId[], list: List): Rebound[] {
    const { linkage } = this;
    linkage.run('measureRebounds', list);
    if (!(linkage.result > this.reboundSpeed)) return [];
    const { expected, rebounds } = linkage.arrays;
    return bodies
      .filter((id) => rebounds[id] > this.reboundSpeed)
      .map((id) => ({ id, expected: expected.slice(SIX * id, SIX * id + SIX) }));
  }

  /** What their first expected impulses would do along the solved change of velocity, J. */
  work(rebounds: readonly Rebound[]): number {
    const { masses, velocities, state } = this.linkage.arrays;
    let work = 0;
    for (const { id, expected } of rebounds) {
      for (let row = 0; row < SIX; row++) {
        const change = velocities[SIX * id + row] - state[STATE_STRIDE * id + VELOCITY + row];
        for (let i = 0; i < SIX; i++) work += change * masses[BLOCK * id + SIX * row + i] * expected[i];
      }
    }
    return work;
  }

  /** Expects a share of what was first expected. */
  scale(rebounds: readonly Rebound[], share: number): void {
    for (const { id, expected } of rebounds)
      expected.forEach((part, i) => (this.linkage.arrays.expected[SIX * id + i] = share * part));
  }
}
