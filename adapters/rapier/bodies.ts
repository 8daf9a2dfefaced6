import type { ColliderDesc, RigidBody, RigidBodyDesc, World } from '@dimforge/rapier3d-simd-compat';
import { insetSolid } from '../../model/inset.js';
import { NO_ROTATION, type Pose } from '../../model/rotation.js';
import { GROUND, type Body, type BodyId, type Scene, type Shape } from '../../model/scene.js';
import { byAxis, UP, ZERO, type Vec3 } from '../../model/vector.js';
import { drivenMass } from '../engine.js';
import { trianglesOf } from '../triangles.js';
import type { Rapier } from './module.js';
import type { RapierSettings } from './settings.js';
import { surfacesByMaterial } from './surfaces.js';

export const toXyz = ([x, y, z]: Vec3): { x: number; y: number; z: number } => ({ x, y, z });
const toXyzw = ([x, y, z, w]: Pose['rotation']): { x: number; y: number; z: number; w: number } => ({ x, y, z, w });

/** Handles outlive a snapshot, and Rapier's objects do not. */
export interface Handles {
  readonly bodies: number[];
  /** From a collider's handle. */
  readonly owners: Map<number, BodyId>;
}

export function addBodies(rapier: Rapier, world: World, scene: Scene, settings: RapierSettings): Handles {
  const { pairFriction } = settings.rapier;
  const surfaces = surfacesByMaterial(scene, pairFriction);
  const rule = pairFriction ? rapier.CoefficientCombineRule.Min : rapier.CoefficientCombineRule.Average;
  const owners = new Map<number, BodyId>();
  const attach = (id: BodyId, body: RigidBody, collider: ColliderDesc, material: number): void => {
    collider.setDensity(0).setFrictionCombineRule(rule).setRestitutionCombineRule(rule);
    collider.setRestitution(scene.materials[material].restitution);
    for (const { friction, groups } of surfaces[material]) {
      owners.set(world.createCollider(collider.setFriction(friction).setCollisionGroups(groups), body).handle, id);
    }
  };
  if (scene.ground) {
    const plane = new rapier.ColliderDesc(new rapier.HalfSpace(toXyz(UP)));
    attach(GROUND, world.createRigidBody(rapier.RigidBodyDesc.fixed()), plane, scene.ground.material);
  }
  const heavy = drivenMass(scene);
  const bodies = scene.bodies.map((body, id) => {
    const created = world.createRigidBody(describeBody(rapier, body, heavy));
    for (const shape of body.shapes) attach(id, created, describeShape(rapier, shape, settings.margin), shape.material);
    created.recomputeMassPropertiesFromColliders();
    return created.handle;
  });
  return { bodies, owners };
}

function describeBody(
  rapier: Rapier,
  { motion, pose, mass, inertia, damping, lock }: Body,
  heavy: number,
): RigidBodyDesc {
  const body = motion === 'fixed' ? rapier.RigidBodyDesc.fixed() : rapier.RigidBodyDesc.dynamic();
  body
    .setTranslation(...pose.position)
    .setRotation(toXyzw(pose.rotation))
    .setCanSleep(false);
  if (motion === 'driven') return body.setAdditionalMass(heavy).setGravityScale(0).lockRotations();
  return body
    .setAdditionalMassProperties(mass, toXyz(ZERO), toXyz(inertia), toXyzw(NO_ROTATION))
    .setLinearDamping(damping)
    .setAngularDamping(damping)
    .enabledTranslations(!lock.includes('x'), !lock.includes('y'), !lock.includes('z'))
    .enabledRotations(!lock.includes('rotationX'), !lock.includes('rotationY'), !lock.includes('rotationZ'));
}

/** The margin is a contact skin, around a shape that is that much smaller. */
function describeShape(rapier: Rapier, shape: Shape, margin: number): ColliderDesc {
  const { ColliderDesc } = rapier;
  if (shape.kind === 'box' || shape.kind === 'sphere') {
    const collider =
      shape.kind === 'box'
        ? ColliderDesc.cuboid(...byAxis((axis) => shape.size[axis] / 2 - margin))
        : ColliderDesc.ball(shape.radius - margin);
    return collider
      .setTranslation(...shape.pose.position)
      .setRotation(toXyzw(shape.pose.rotation))
      .setContactSkin(margin);
  }
  const core = insetSolid(shape.solid, margin)!;
  const vertices = Float32Array.from(core.vertices.flat());
  const triangles = Uint32Array.from(trianglesOf(core).flat());
  const collider =
    shape.kind === 'mesh' ? ColliderDesc.trimesh(vertices, triangles) : ColliderDesc.convexMesh(vertices, triangles)!;
  return collider.setContactSkin(margin);
}
