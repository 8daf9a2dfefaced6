// The least that a script must do to rock a block: load an engine, and step. Usage: ENGINE STEP SUBSTEPS STEPS
import { createRequire } from 'node:module';
import type { Ammo } from '../adapters/bullet/module.js';
import type { Rapier } from '../adapters/rapier/module.js';

const require = createRequire(import.meta.url);
const [step, substeps, steps] = process.argv.slice(3).map(Number);
const TILT = Math.atan(0.5) / 2;
const [x, z] = [0.25 - 0.25 * Math.cos(TILT) + 0.5 * Math.sin(TILT), 0.25 * Math.sin(TILT) + 0.5 * Math.cos(TILT)];
const [sine, cosine] = [Math.sin(TILT / 2), Math.cos(TILT / 2)];

async function onRapier(): Promise<void> {
  const rapier: Rapier = require('@dimforge/rapier3d-simd-compat');
  await rapier.init();
  const world = new rapier.World({ x: 0, y: 0, z: -9.81 });
  Object.assign(world.integrationParameters, { dt: step, numSolverIterations: substeps });
  world.createCollider(rapier.ColliderDesc.cuboid(4, 4, 0.5).setTranslation(0, 0, -0.5).setFriction(10));
  const body = rapier.RigidBodyDesc.dynamic().setTranslation(x, 0, z).setRotation({ x: 0, y: sine, z: 0, w: cosine });
  world.createCollider(
    rapier.ColliderDesc.cuboid(0.25, 0.5, 0.5).setFriction(10),
    world.createRigidBody(body.setCanSleep(false)),
  );
  for (let i = 0; i < steps; i++) world.step();
}

async function onBullet(): Promise<void> {
  const ammo: Ammo = await require('ammojs-typed/wasm').call({});
  const configuration = new ammo.btDefaultCollisionConfiguration();
  const dispatcher = new ammo.btCollisionDispatcher(configuration);
  const world = new ammo.btDiscreteDynamicsWorld(
    dispatcher,
    new ammo.btDbvtBroadphase(),
    new ammo.btSequentialImpulseConstraintSolver(),
    configuration,
  );
  world.setGravity(new ammo.btVector3(0, 0, -9.81));
  for (const { mass, half, at, turn } of [
    { mass: 0, half: [4, 4, 0.5], at: [0, 0, -0.5], turn: [0, 1] },
    { mass: 12, half: [0.25, 0.5, 0.5], at: [x, 0, z], turn: [sine, cosine] },
  ]) {
    const shape = new ammo.btBoxShape(new ammo.btVector3(half[0], half[1], half[2]));
    const body = new ammo.btRigidBody(
      new ammo.btRigidBodyConstructionInfo(mass, null!, shape, new ammo.btVector3(2, 1.25, 1.25)),
    );
    body.setCenterOfMassTransform(
      new ammo.btTransform(new ammo.btQuaternion(0, turn[0], 0, turn[1]), new ammo.btVector3(at[0], at[1], at[2])),
    );
    body.setFriction(3);
    if (mass) body.setActivationState(4);
    world.addRigidBody(body);
  }
  for (let i = 0; i < steps * substeps; i++) world.stepSimulation(step / substeps, 0);
}

await (process.argv[2] === 'rapier' ? onRapier() : onBullet());
console.log(JSON.stringify({ steps }));
