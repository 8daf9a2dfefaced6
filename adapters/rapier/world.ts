import { toRadians, ZERO } from '../../geometry/vector.js';
import type { Scene } from '../../model/scene.js';
import { poseIn, SPIN, vectorIn, VELOCITY } from '../../model/state.js';
import type { World } from '../engine.js';
import { addBodies } from './bodies.js';
import { bodyAccess } from './body-access.js';
import { checksOf } from './checks.js';
import { readContacts } from './contacts.js';
import { dropFalseContacts } from './false-contacts.js';
import { closedHeadJoints } from './head-joints.js';
import { alignWithLock, freeAxesOf } from './locks.js';
import { BUILD, createEmptyWorld, loadRapier, toXyz, toXyzw } from './module.js';
import { SearchPace } from './search-pace.js';
import { NEVER, type RapierSettings } from './settings.js';
import { ImpactSolver } from './solver/impacts.js';
import { REMAINDER_BYTES } from './solver/layout.js';
import { Substeps } from './solver/substeps.js';
import { tie, Ties } from './ties.js';

export async function createWorld(scene: Scene, settings: RapierSettings): Promise<World> {
  const { rapier, kernel } = await loadRapier();
  let world = createEmptyWorld(rapier, settings);
  const handles = addBodies({ rapier, kernel }, world, scene, settings);
  const ties = new Ties({ rapier, kernel }, world, scene, handles);
  const moving = scene.bodies.flatMap(({ motion }, id) => (motion === 'fixed' ? [] : id));
  const { frictionModel, opposeSlip, carryRounding, impactTolerance, flushTolerance, quadFaces } = settings.rapier;
  const remainders = carryRounding ? kernel?.allocate(REMAINDER_BYTES * scene.bodies.length) : undefined;
  const impacts = kernel && impactTolerance > 0 ? new ImpactSolver(kernel, impactTolerance, scene) : undefined;
  const clearance = kernel ? settings.rapier.headClearance : 0;
  const headJoints = { pairs: clearance > 0 ? closedHeadJoints(scene, clearance) : new Set<number>(), clearance };
  const watchesPairs = kernel && (flushTolerance > 0 || quadFaces || clearance > 0);
  const afterPair = watchesPairs ? dropFalseContacts(kernel, handles.outlines, headJoints) : undefined;
  const isCorrected = kernel && frictionModel === 'coulomb' && (opposeSlip || impacts);
  const substeps = isCorrected ? new Substeps(kernel, opposeSlip, remainders?.address, impacts) : undefined;
  const reuseTurn = toRadians(settings.rapier.reuseTurn);
  const access = bodyAccess(kernel, scene, handles);
  const corrections = { reuseTurn, remainders: remainders?.address, tied: ties.list?.address, substeps, afterPair };
  const bySearch = {
    full: corrections,
    moved: { ...corrections, reuseTurn: toRadians(NEVER) },
    none: { ...corrections, keepsContacts: true },
  };
  const pace = new SearchPace(settings, () => access.topSpeed(world, moving));
  /** What a snapshot holds besides Rapier's own. */
  const memories = (): Uint8Array[] => [
    ...[pace.memory, impacts?.memory].flatMap((own) => (own ? new Uint8Array(own.buffer) : [])),
    ...[remainders, ties.list].flatMap((memory) => memory?.bytes() ?? []),
  ];
  const withOneLock = moving.filter(
    (id) => scene.bodies[id].motion === 'free' && freeAxesOf(scene.bodies[id]).length === 2,
  );
  if (quadFaces) {
    // Where a pair has more than four points, Rapier keeps those whose cores are within the prediction distance. It
    // forgets the margins there, so under wide ones a face would rest on a single corner.
    const { predictionDistance, lengthUnit } = settings.rapier;
    const margins = 2 * [...handles.colliders.values()].reduce((most, { margin }) => Math.max(most, margin), 0);
    const reach = Math.max(predictionDistance, margins + predictionDistance / 2);
    world.integrationParameters.normalizedPredictionDistance = reach / lengthUnit;
  }
  const gravity = rapier.VectorOps.intoRaw(toXyz(ZERO));
  return {
    build: BUILD,
    adjustments: { skin: 0, trim: Math.max(handles.trim, headJoints.pairs.size > 0 ? clearance / 2 : 0) },
    // `World.step` also looks through every body for ones that the engine added or removed, which ours never are, and makes
    // a vector for gravity.
    step() {
      for (const id of withOneLock)
        alignWithLock(world.getRigidBody(handles.bodies[id]), scene.bodies[id], settings.step);
      kernel?.use(bySearch[pace.next()]);
      world.physicsPipeline.raw.step(
        gravity,
        world.integrationParameters.raw,
        world.islands.raw,
        world.broadPhase.raw,
        world.narrowPhase.raw,
        world.bodies.raw,
        world.colliders.raw,
        world.softBodies.raw,
        world.impulseJoints.raw,
        world.multibodyJoints.raw,
        world.ccdSolver.raw,
      );
    },
    setGravity: (given) => void Object.assign(gravity, toXyz(given)),
    setForce: (id, force, torque) => access.setForce(world, id, force, torque),
    setVelocity: (id, velocity) => world.getRigidBody(handles.bodies[id]).setLinvel(toXyz(velocity), false),
    setSpin: (id, spin) => world.getRigidBody(handles.bodies[id]).setAngvel(toXyz(spin), false),
    readState: (into) => access.read(world, moving, into),
    contacts: (of) => readContacts(world, handles.colliders, settings, of),
    checks: () => checksOf(world, scene, settings, handles, impacts),
    untie(bond) {
      pace.interrupt();
      ties.untie(world, bond);
    },
    passThrough(body, other) {
      pace.interrupt();
      tie(rapier, world, world.getRigidBody(handles.bodies[body]), world.getRigidBody(handles.bodies[other]));
    },
    bodies: {
      remove(id) {
        pace.interrupt();
        world.getRigidBody(handles.bodies[id]).setEnabled(false);
      },
      add(id, state) {
        pace.interrupt();
        const body = world.getRigidBody(handles.bodies[id]);
        const { position, rotation } = poseIn(state, id);
        body.setEnabled(true);
        body.setTranslation(toXyz(position), true);
        body.setRotation(toXyzw(rotation), true);
        body.setLinvel(toXyz(vectorIn(state, id, VELOCITY)), true);
        body.setAngvel(toXyz(vectorIn(state, id, SPIN)), true);
      },
    },
    save() {
      // First, since it may move Rapier's memory.
      const own = world.takeSnapshot();
      return new Uint8Array(Buffer.concat([...memories(), own]));
    },
    restore(snapshot) {
      world.free();
      let at = 0;
      for (const memory of memories()) memory.set(snapshot.subarray(at, (at += memory.length)));
      world = rapier.World.restoreSnapshot(snapshot.subarray(at));
    },
    [Symbol.dispose]() {
      world.free();
      substeps?.free();
      remainders?.free();
      ties.list?.free();
      gravity.free();
    },
  };
}
