import type { ZodObject } from 'zod';
import { dot, type Vec3 } from '../geometry/vector.js';
import type { Result, SolverSettings } from '../model/result.js';
import type { Body, BodyId, Scene } from '../model/scene.js';
import type { SceneScale } from '../model/scene-scale.js';
import type { Contact } from '../model/state.js';

/**
 * What an engine may lack. An experiment that needs a missing one is refused before the run. None needs `resting`: it
 * lets a shake leave out the steps in which nothing can move, and may then `save` and `restore` the world.
 */
export type Feature =
  | 'mesh'
  | 'sphere'
  | 'parts'
  | 'lock'
  | 'restitution'
  | 'pairFriction'
  | 'frictionForces'
  | 'bonds'
  | 'fracture'
  | 'turning'
  | 'dummies'
  | 'jointStiffness'
  | 'resting';

/** The first three are worked out from the scene. `stock` is the engine as it comes. */
export const ENGINE_PRESETS = ['draft', 'standard', 'fine', 'stock'] as const;
export type EnginePreset = (typeof ENGINE_PRESETS)[number];

/** Some of the settings, in their shape: `{ step: 0.001, bullet: { roundCone: false } }`. */
export type SolverOverrides = Partial<SolverSettings>;

export interface Engine<Settings extends SolverSettings = SolverSettings> {
  readonly name: string;
  readonly version: string;
  readonly features: ReadonlySet<Feature>;
  /** The engine's own settings, which stand under its name, each with its unit, range and meaning. */
  readonly settings: ZodObject;
  /** The shared settings that it has no counterpart of. A value for one of them is refused. */
  readonly lacks?: readonly ('substeps' | 'iterations' | 'erp' | 'margin')[];
  /** Every setting in force: the preset's, with the overrides laid on, and whatever follows from those. */
  resolveSettings(preset: EnginePreset, scale: SceneScale, overrides: SolverOverrides): Settings;
  /** Checks of the settings alone, for those that the engine is known to go wrong with in such a scene. */
  checkSettings?(settings: Settings, scale: SceneScale): EngineCheck[];
  createWorld(scene: Scene, settings: Settings): Promise<World>;
}

/** A health check that an engine makes of itself. It fails where the value is above the limit. */
export interface EngineCheck {
  readonly name: string;
  readonly value: number;
  readonly limit: number;
  readonly unit: string;
  /** Shown if it fails: what is wrong and what to change, in whole sentences. */
  readonly warning: string;
}

/** A scene in an engine. Everything is in SI units and in the ground's frame. Gravity is 0 until it is set. */
export interface World extends Disposable {
  /** Which of the engine's builds runs it. */
  readonly build?: string;
  readonly adjustments: Result['adjustments'];
  /** Advances by the settings' `step`. */
  step(): void;
  /** Acts on the free bodies. */
  setGravity(gravity: Vec3): void;
  /** At the centre of mass, until it is set again. */
  setForce(body: BodyId, force: Vec3, torque: Vec3): void;
  setVelocity(body: BodyId, velocity: Vec3): void;
  /** With the feature `turning`: for a driven body that `turns`, rad/s. */
  setSpin?(body: BodyId, spin: Vec3): void;
  /** Writes the bodies that can move into their places in a state, without allocating. */
  readState(into: Float64Array): void;
  /** The points that pressed in the last step. With `of`, it may save time by giving only those on these bodies. */
  contacts(of?: ReadonlySet<BodyId>): Contact[];
  /**
   * With the feature `bonds`. The two bodies of a bond in the scene do not collide, unless it has `contact`, until each
   * such bond between them is untied. The simulation gives the bonds' forces through `setForce`.
   */
  untie?(bond: number): void;
  /** With the feature `jointStiffness`: the energy in the joints' springs, J. */
  jointEnergy?(): number;
  /** On while gravity rises before t = 0. It may then damp the motion as it likes, for only the state of rest matters. */
  setSettling?(isSettling: boolean): void;
  /** With the feature `dummies`: from now on a free body and another do not collide. */
  passThrough?(body: BodyId, other: BodyId): void;
  /** With the feature `fracture`: takes a free body out of the world, or puts it back as a state has it. Ids stay valid. */
  readonly bodies?: { remove(body: BodyId): void; add(body: BodyId, state: Float64Array): void };
  /**
   * Asked now and then up to a collapse, and at the end of each hold of a tilt. The result has the worst reading of each
   * name on the way that the run took. Asking must change nothing, and what the world adds up belongs in its snapshot.
   */
  checks?(): EngineCheck[];
  /** Bytes that a world of the same scene and settings, in any thread, can restore. */
  save(): Uint8Array;
  /** Gravity and forces must be set again afterwards. */
  restore(snapshot: Uint8Array): void;
}

/**
 * An adapter makes a driven body weightless and unable to turn, keeps it from touching anything but free bodies, and
 * gives it this mass. The simulation then sets its velocity in each step, and the little that it loses in the step
 * gives the force on it, friction included, on any engine.
 */
export function drivenMass(scene: Scene): number {
  return (
    scene.drivenMass ?? 1000 * scene.bodies.reduce((sum, body) => sum + (body.motion === 'free' ? body.mass : 0), 0)
  );
}

/** With the feature `turning`, a driven body that `turns` can turn, and has this inertia about every axis. Others get 0. */
export const drivenInertia = (scene: Scene, { turns, size }: Body): number =>
  turns ? drivenMass(scene) * dot(size, size) : 0;

/** Of a shape's inner radius, so that even a sliver keeps a core. */
export const LARGEST_MARGIN = 0.9;
