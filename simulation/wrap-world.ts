import { deserialize, serialize } from 'node:v8';
import type { World } from '../adapters/engine.js';

/** A world that does just what another does, to spread into one that does more. An engine's own may be of a class. */
export function passOn(world: World): World {
  return {
    build: world.build,
    adjustments: world.adjustments,
    step: () => world.step(),
    setGravity: (gravity) => world.setGravity(gravity),
    setForce: (body, force, torque) => world.setForce(body, force, torque),
    setVelocity: (body, velocity) => world.setVelocity(body, velocity),
    readState: (into) => world.readState(into),
    contacts: (of) => world.contacts(of),
    untie: world.untie?.bind(world),
    passThrough: world.passThrough?.bind(world),
    bodies: world.bodies,
    save: () => world.save(),
    restore: (snapshot) => world.restore(snapshot),
    [Symbol.dispose]: () => world[Symbol.dispose](),
  };
}

/** A world's snapshot, with what its wrapper must remember. */
export const saveWith = <Memory>(world: World, memory: Memory): Uint8Array => serialize([world.save(), memory]);

export function restoreWith<Memory>(world: World, snapshot: Uint8Array): Memory {
  // Arrays come back as views of the bytes that they were read from, and a snapshot may be restored again.
  const [own, memory] = deserialize(new Uint8Array(snapshot)) as [Uint8Array, Memory];
  world.restore(own);
  return memory;
}
