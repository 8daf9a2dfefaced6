import { thicknessOf } from '../model/body.js';
import { GROUND, isFree, type BodyId } from '../model/scene.js';
import { POSITION, vectorIn } from '../model/state.js';
import type { Rig } from './rig.js';
import { startsAtRest } from './stage.js';
import { farthestMove } from './survey.js';

/** What the health checks judge, besides the tally. Each is absent where the run gave no chance to measure it. */
export interface Vitals {
  /** How far a structure that should stand still has moved under its own weight, m. */
  drift?: number;
  /** How fast it still moves once it has come to rest, m/s. */
  creep?: number;
  /** The deepest overlap before any collapse, as a share of the thinner block. */
  penetration?: number;
  /** How far the supports' force at rest is from the weight, as a share of it. */
  reaction?: number;
  /** How many blocks ended below the ground. */
  ground?: number;
  /** How fast a structure still moved at the end of a tilt's last stable hold, m/s. */
  undecided?: number;
  /** For a structure that fell under its weight alone: the substep over that of the engine's `draft`. */
  coarse?: number;
  /** The farthest that a whole bond came apart beyond its springs' stretch before any collapse, m. */
  slip?: number;
  /** Of a push: the most kinetic energy on the way to the peak force, as a share of the work done by then. */
  inertia?: number;
}

/** Watches the last stretch of a time under gravity alone. */
export class RestWatch {
  private readonly from: Float64Array;
  private readonly since: number;
  private peakKinetic = 0;

  private readonly reactions: (number | undefined)[] = [];
  private readonly stepsBetweenReactions: number;
  private stepsLeft: number;

  constructor(
    private readonly rig: Rig,
    steps: number,
  ) {
    this.stepsLeft = steps;
    const samples = Math.min(MOST_REACTIONS, Math.ceil(BLOCKS_OVER_ALL_REACTIONS / rig.setup.free.length));
    this.stepsBetweenReactions = Math.ceil(steps / samples);
    this.from = rig.state.slice();
    this.since = rig.tally.time;
  }

  afterStep(): void {
    this.peakKinetic = Math.max(this.peakKinetic, this.rig.survey.kinetic);
    if (--this.stepsLeft % this.stepsBetweenReactions === 0 && this.isStill)
      this.reactions.push(reactionShare(this.rig));
  }

  private get isStill(): boolean {
    const { survey, setup } = this.rig;
    return this.peakKinetic < (survey.mass * (STILL * setup.restSpeed) ** 2) / 2;
  }

  /** Nothing, for a structure that is still rocking or falling. */
  vitals(): Vitals {
    const { setup, survey, state, tally } = this.rig;
    if (!this.isStill || tally.time <= this.since) return {};
    const known = this.reactions.filter((share) => share !== undefined);
    const vitals: Vitals = known.length ? { reaction: Math.abs(known.reduce((a, b) => a + b) / known.length - 1) } : {};
    if (!startsAtRest(setup)) return vitals;
    return {
      ...vitals,
      drift: survey.farthest,
      creep: farthestMove(this.from, state, setup.free) / (tally.time - this.since),
    };
  }
}

/** In rest speeds, as the root mean square over the mass. */
const STILL = 5;
/** The reaction is a mean of several readings, since it rings, but readings are costly in a large scene. */
const MOST_REACTIONS = 32;
const BLOCKS_OVER_ALL_REACTIONS = 400;

/** The supports' force over the weight. */
function reactionShare({ setup, world, survey }: Rig): number | undefined {
  const { scene, experiment } = setup;
  if (experiment.springs.length > 0 || scene.bodies.some(({ lock }) => lock.includes('z'))) return undefined;
  const lift = setup.free.reduce((sum, id) => sum + (scene.blocks[id].force?.[2] ?? 0), 0);
  const weight = survey.mass * scene.gravity - lift;
  let upward = world.bonds?.lift() ?? 0;
  for (const { bodies, normal, normalForce, frictionForce } of world.contacts()) {
    if (isFree(scene.bodies, bodies[0]) === isFree(scene.bodies, bodies[1])) continue;
    // On a sloping support friction carries weight too, and not every engine reports it.
    if (!frictionForce && Math.abs(normal[2]) < 0.9999) return undefined;
    upward += (isFree(scene.bodies, bodies[1]) ? 1 : -1) * (normalForce * normal[2] + (frictionForce?.[2] ?? 0));
  }
  return weight > 0 ? upward / weight : undefined;
}

export function penetrationOf({ setup, world }: Rig): number {
  const thickness = (id: BodyId): number => (id === GROUND ? Infinity : thicknessOf(setup.scene.bodies[id]));
  return world
    .contacts()
    .filter(({ bodies }) => !bodies.some((id) => setup.dummies.includes(id)))
    .reduce((most, { bodies: [a, b], depth }) => Math.max(most, depth / Math.min(thickness(a), thickness(b))), 0);
}

export function countBelowGround({ scene, free, dummies }: Rig['setup'], state: Float64Array): number | undefined {
  return scene.ground && [...free, ...dummies].filter((id) => vectorIn(state, id, POSITION)[2] < 0).length;
}

/** The worse of each. */
export function worstOf(...all: Vitals[]): Vitals {
  const worst: Vitals = {};
  for (const vitals of all) {
    for (const [name, value] of Object.entries(vitals) as [keyof Vitals, number | undefined][]) {
      if (value !== undefined) worst[name] = Math.max(worst[name] ?? 0, value);
    }
  }
  return worst;
}
