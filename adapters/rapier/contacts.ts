import type { Vector, World } from '@dimforge/rapier3d-simd-compat';
import { transform } from '../../model/rotation.js';
import { GROUND, type BodyId } from '../../model/scene.js';
import type { Contact } from '../../model/state.js';
import { addScaled, type Vec3 } from '../../model/vector.js';
import type { RapierSettings } from './settings.js';

const fromXyz = ({ x, y, z }: Vector): Vec3 => [x, y, z];

export function readContacts(
  world: World,
  owners: ReadonlyMap<number, BodyId>,
  { step, margin }: RapierSettings,
): Contact[] {
  const contacts: Contact[] = [];
  const readPair = (one: number, other: number): void =>
    world.narrowPhase.contactPair(one, other, world.bodies, (manifold, flipped) => {
      const pair = flipped ? [other, one] : [one, other];
      const bodies = [owners.get(pair[0])!, owners.get(pair[1])!] as const;
      const [firstSkin, secondSkin] = bodies.map((id) => (id === GROUND ? 0 : margin));
      const first = world.getCollider(pair[0]);
      const { x, y, z, w } = first.rotation();
      const pose = { position: fromXyz(first.translation()), rotation: [x, y, z, w] as const };
      const normal = fromXyz(manifold.normal());
      for (let i = 0, count = manifold.numContacts(); i < count; i++) {
        const normalForce = manifold.contactImpulse(i) / step;
        if (!(normalForce > 0)) continue;
        const point = addScaled(transform(pose, fromXyz(manifold.localContactPoint1(i)!)), normal, firstSkin);
        const depth = firstSkin + secondSkin - manifold.contactDist(i);
        // Rapier's JavaScript API reads every friction impulse as 0.
        contacts.push({ bodies, point, normal, depth, normalForce, frictionForce: null });
      }
    });
  for (const [handle, owner] of owners) {
    const others: number[] = [];
    world.narrowPhase.contactPairsWith(handle, (other) => owners.get(other)! > owner && others.push(other));
    for (const other of others) readPair(handle, other);
  }
  return contacts;
}
