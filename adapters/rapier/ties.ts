import type { JointAxesMask, RigidBody, World } from '@dimforge/rapier3d-simd-compat';
import { UP, ZERO } from '../../geometry/vector.js';
import { GROUND, type BodyId, type Scene } from '../../model/scene.js';
import { indexOf, type Handles } from './bodies.js';
import { TIE_SLOTS, type Allocation } from './kernel.js';
import { toXyz, type Loaded, type Rapier } from './module.js';

const NO_AXES = 0 as JointAxesMask;
const EMPTY = -1;

/** Keeps two bodies from colliding, by a joint that holds nothing. Returns its handle. */
export function tie(rapier: Rapier, world: World, a: RigidBody, b: RigidBody): number {
  const loose = rapier.JointData.generic(toXyz(ZERO), toXyz(ZERO), toXyz(UP), NO_AXES);
  const joint = world.createImpulseJoint(loose, a, b, false);
  joint.setContactsEnabled(false);
  return joint.handle;
}

/**
 * Keeps bonded bodies from colliding. Rapier would set up a constraint for each joint in each step, though it holds
 * nothing, so the kernel is given a list of each body's partners instead. Only a tie that has no room there is a joint.
 */
export class Ties {
  readonly list?: Allocation;
  /** By bond: a joint's handle, `listed`, or nothing where the bodies collide. */
  private readonly ties: (number | 'listed' | undefined)[];

  constructor(
    private readonly loaded: Loaded,
    world: World,
    private readonly scene: Scene,
    handles: Handles,
  ) {
    if (scene.bonds.length > 0) this.list = loaded.kernel?.allocate(4 * TIE_SLOTS * (scene.bodies.length + 1));
    this.list?.bytes().fill(EMPTY);
    this.ties = scene.bonds.map(({ bodies, contact }) => {
      if (contact || (!scene.ground && bodies.includes(GROUND))) return undefined;
      if (this.list && bodies.every((id) => this.partnersOf(id).includes(EMPTY))) {
        this.note(bodies, true);
        return 'listed';
      }
      const [a, b] = bodies.map((id) => world.getRigidBody(id === GROUND ? handles.ground! : handles.bodies[id]));
      return tie(loaded.rapier, world, a, b);
    });
  }

  untie(world: World, bond: number): void {
    const kept = this.ties[bond];
    if (kept === 'listed') this.note(this.scene.bonds[bond].bodies, false);
    else if (kept !== undefined) world.removeImpulseJoint(world.getImpulseJoint(kept), true);
  }

  private partnersOf(id: BodyId): Int32Array {
    const first = this.list!.address / 4 + TIE_SLOTS * indexOf(this.scene, id);
    return this.loaded.kernel!.memory.integers.subarray(first, first + TIE_SLOTS);
  }

  private note(pair: readonly BodyId[], isTied: boolean): void {
    for (const [own, other] of [pair, pair.toReversed()]) {
      const [slots, partner] = [this.partnersOf(own), indexOf(this.scene, other)];
      slots[slots.indexOf(isTied ? EMPTY : partner)] = isTied ? partner : EMPTY;
    }
  }
}
