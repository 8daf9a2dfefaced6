import type * as Api from '@dimforge/rapier3d-simd-compat';
import type { RigidBody, RigidBodyDesc, World } from '@dimforge/rapier3d-simd-compat';
import { innerRadius } from '../../geometry/polyhedron.js';
import { NO_ROTATION } from '../../geometry/rotation.js';
import { UP, ZERO } from '../../geometry/vector.js';
import { InputError } from '../../model/errors.js';
import { option } from '../../model/option-names.js';
import { GROUND, type Body, type BodyId, type Scene } from '../../model/scene.js';
import { drivenInertia, drivenMass, LARGEST_MARGIN } from '../engine.js';
import { hullStaggers } from '../stagger.js';
import { piecesOf, type Piece } from './colliders.js';
import type { Outline } from './false-contacts.js';
import { withJoinedBoxes } from './joined-boxes.js';
import { heldAxesOf, inertiaWithLocks } from './locks.js';
import { toXyz, toXyzw, type Loaded, type Rapier } from './module.js';
import type { RapierSettings } from './settings.js';
import { surfacesByMaterial } from './surfaces.js';

const NO_COLLISIONS = 0 as Api.ActiveCollisionTypes;

/** Handles outlive a snapshot, and Rapier's objects do not. */
export interface Handles {
  readonly bodies: number[];
  readonly ground?: number;
  /** By handle. */
  readonly colliders: Map<number, { body: BodyId; margin: number }>;
  /** By the index of a collider, where it is a convex solid. */
  readonly outlines: (Outline | undefined)[];
  /** The most by which a stagger widened a margin, m. */
  readonly trim: number;
}

export function addBodies(loaded: Loaded, world: World, scene: Scene, settings: RapierSettings): Handles {
  const { rapier } = loaded;
  const { pairFriction, stagger } = settings.rapier;
  const surfaces = surfacesByMaterial(scene, pairFriction);
  const rule = pairFriction ? rapier.CoefficientCombineRule.Min : rapier.CoefficientCombineRule.Average;
  const colliders: Handles['colliders'] = new Map();
  const staggers = stagger ? withStruckStaggers(scene, hullStaggers(scene, stagger)) : [];
  const outlines: Handles['outlines'] = [];
  const attach = (id: BodyId, body: RigidBody, { collider, outline }: Piece, material: number): void => {
    // Anything but an exact zero at the body's centre makes Rapier work out the principal axes again, and it gets them
    // wrong where two inertias are equal.
    const { x, y, z } = collider.translation;
    collider.setMassProperties(0, toXyz([-x, -y, -z]), toXyz(ZERO), toXyzw(NO_ROTATION));
    collider.setFrictionCombineRule(rule).setRestitutionCombineRule(rule);
    collider.setRestitution(scene.materials[material].restitution);
    // A pair meets if either collider allows it, so this keeps driven bodies from all but the free ones.
    if (id === GROUND || scene.bodies[id].motion !== 'free') collider.setActiveCollisionTypes(NO_COLLISIONS);
    for (const { friction, groups } of surfaces[material]) {
      const { handle } = world.createCollider(collider.setFriction(friction).setCollisionGroups(groups), body);
      colliders.set(handle, { body: id, margin: collider.contactSkin });
      outlines.push(outline && { ...outline, body: id, held: heldAxesOf(scene.bodies[id]) });
    }
  };
  const ground = scene.ground && world.createRigidBody(rapier.RigidBodyDesc.fixed());
  if (ground)
    attach(
      GROUND,
      ground,
      { collider: new rapier.ColliderDesc(new rapier.HalfSpace(toXyz(UP))) },
      scene.ground.material,
    );
  const heavy = drivenMass(scene);
  const bodies = scene.bodies.map((body, id) => {
    const created = world.createRigidBody(describeBody(rapier, body, heavy, drivenInertia(scene, body)));
    const wanted = settings.margin + (staggers[id] ?? 0) * stagger;
    for (const shape of withJoinedBoxes(body.shapes)) {
      const margin = Math.min(wanted, LARGEST_MARGIN * innerRadius(shape.solid));
      const before = colliders.size;
      for (const piece of piecesOf(loaded, shape, margin, settings)) {
        piece.collider.setContactSkin(margin);
        attach(id, created, piece, shape.material);
      }
      if (colliders.size > before) continue;
      const remedy = `Give it fewer corners, or use ${option('engine', 'bullet')}.`;
      throw new InputError(['blocks', body.name], 'Rapier cannot build its hull', remedy);
    }
    created.recomputeMassPropertiesFromColliders();
    return created.handle;
  });
  return {
    bodies,
    ground: ground?.handle,
    colliders,
    outlines,
    trim: stagger * staggers.reduce((most, count) => Math.max(most, count), 0),
  };
}

/** Rapier numbers its bodies as they are made, and the ground is made first. */
export const indexOf = ({ ground }: Scene, id: BodyId): number => (id === GROUND ? 0 : id + (ground ? 1 : 0));

function describeBody(rapier: Rapier, given: Body, heavy: number, turning: number): RigidBodyDesc {
  const { motion, pose, mass, damping, lock } = given;
  const body = motion === 'fixed' ? rapier.RigidBodyDesc.fixed() : rapier.RigidBodyDesc.dynamic();
  body
    .setTranslation(...pose.position)
    .setRotation(toXyzw(pose.rotation))
    .setCanSleep(false);
  if (turning)
    return body
      .setAdditionalMassProperties(heavy, toXyz(ZERO), toXyz([turning, turning, turning]), toXyzw(NO_ROTATION))
      .setGravityScale(0);
  if (motion === 'driven') return body.setAdditionalMass(heavy).setGravityScale(0).lockRotations();
  return body
    .setAdditionalMassProperties(mass, toXyz(ZERO), toXyz(inertiaWithLocks(given)), toXyzw(NO_ROTATION))
    .setLinearDamping(damping)
    .setAngularDamping(damping)
    .enabledTranslations(!lock.includes('x'), !lock.includes('y'), !lock.includes('z'))
    .enabledRotations(!lock.includes('rotationX'), !lock.includes('rotationY'), !lock.includes('rotationZ'));
}

/** The multiples of this are spread evenly between whole numbers, and no two fall together. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/** In staggers: far more than rounding, and too little to round an edge noticeably. */
const MOST_STRUCK_STAGGER = 0.2;

/** Equal faces that strike each other squarely share their edges too, and no joint tells beforehand which those are. */
function withStruckStaggers({ bodies, blocks }: Scene, ofJoints: readonly number[]): readonly number[] {
  if (!blocks.some(({ velocity }) => velocity?.some(Boolean))) return ofJoints;
  return bodies.map(
    ({ motion }, id) => (ofJoints[id] ?? 0) + (motion === 'free' ? MOST_STRUCK_STAGGER * ((id * GOLDEN_RATIO) % 1) : 0),
  );
}
