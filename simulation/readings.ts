import type { EngineCheck } from '../adapters/engine.js';
import { thicknessOf } from '../model/body.js';
import { GROUND, isFree, massOf, type BodyId, type Scene } from '../model/scene.js';
import { POSITION, startingState, vectorIn } from '../model/state.js';
import { shareOf, worstMove, worstSpeed, type Limited } from './body-sums.js';
import { driftLimit, type Readings } from './health.js';
import { shownStiffness } from './joint-stiffness.js';
import { startsAtRest } from './stage.js';
import type { Simulation } from './step.js';
import { REST } from './tolerances.js';

/** Watches the last stretch of a time under gravity alone. */
export class RestWatch {
  private readonly from: Float64Array;
  private readonly since: number;
  private peakKinetic = 0;
  private readonly stillKinetic: number;
  private readonly reactions: (number | undefined)[] = [];
  private readonly stepsBetweenReactions: number;
  private stepsLeft: number;

  constructor(
    private readonly sim: Simulation,
    steps: number,
  ) {
    this.stepsLeft = steps;
    const { scene, structures } = sim.setup;
    this.stillKinetic = structures.reduce(
      (sum, { blocks, restSpeed }) => sum + (massOf(scene, blocks) * (REST.still * restSpeed) ** 2) / 2,
      0,
    );
    const samples = Math.min(REST.mostReactions, Math.ceil(REST.blocksOverAllReactions / sim.setup.free.length));
    this.stepsBetweenReactions = Math.ceil(steps / samples);
    this.from = sim.state.slice();
    this.since = sim.totals.time;
  }

  afterStep(): void {
    this.peakKinetic = Math.max(this.peakKinetic, this.sim.sums.kinetic);
    if (--this.stepsLeft % this.stepsBetweenReactions === 0 && this.isStill)
      this.reactions.push(reactionShare(this.sim));
  }

  private get isStill(): boolean {
    return this.peakKinetic < this.stillKinetic;
  }

  /** Nothing, for a structure that is still rocking or falling. */
  readings(): Readings {
    const { setup, state, totals } = this.sim;
    if (!this.isStill || totals.time <= this.since) return {};
    const known = this.reactions.filter((share) => share !== undefined);
    const readings: Readings = known.length
      ? { reaction: Math.abs(known.reduce((a, b) => a + b) / known.length - 1) }
      : {};
    readings.jointStiffness = shownStiffness(setup.scene, state, this.sim.contacts());
    if (!startsAtRest(setup)) return readings;
    return {
      ...readings,
      drift: driftOf(this.sim),
      creep: worstSpeed(setup, [this.from, state], setup.free, totals.time - this.since),
    };
  }
}

export const driftOf = ({ setup, state }: Simulation): Limited =>
  worstMove(setup, [startingState(setup.scene), state], setup.free, driftLimit);

const supportsIn = ({ bodies }: Scene): Set<BodyId> =>
  new Set([GROUND, ...bodies.keys()].filter((id) => !isFree(bodies, id)));

/** The supports' force over the weight. */
function reactionShare(sim: Simulation): number | undefined {
  const { setup, bonds, sums } = sim;
  const { scene, experiment } = setup;
  if (experiment.springs.length > 0 || scene.bodies.some(({ lock }) => lock.includes('z'))) return undefined;
  const weight = sums.mass * scene.gravity - sim.forces.lift;
  let upward = bonds?.lift() ?? 0;
  for (const { bodies, normal, normalForce, frictionForce } of sim.contacts(supportsIn(scene))) {
    if (isFree(scene.bodies, bodies[0]) === isFree(scene.bodies, bodies[1])) continue;
    // On a sloping support friction carries weight too, and not every engine reports it.
    if (!frictionForce && Math.abs(normal[2]) < 0.9999) return undefined;
    upward += (isFree(scene.bodies, bodies[1]) ? 1 : -1) * (normalForce * normal[2] + (frictionForce?.[2] ?? 0));
  }
  return weight > 0 ? upward / weight : undefined;
}

export function penetrationOf(sim: Simulation): number {
  const { setup } = sim;
  const thickness = (id: BodyId): number => (id === GROUND ? Infinity : thicknessOf(setup.scene.bodies[id]));
  return sim
    .contacts()
    .filter(({ bodies }) => !bodies.some((id) => setup.dummies.includes(id)))
    .reduce((most, { bodies: [a, b], depth }) => Math.max(most, depth / Math.min(thickness(a), thickness(b))), 0);
}

export function countBelowGround(
  { scene, free, dummies }: Simulation['setup'],
  state: Float64Array,
): number | undefined {
  return scene.ground && [...free, ...dummies].filter((id) => vectorIn(state, id, POSITION)[2] < 0).length;
}

/** The worse of each. */
export function worstOf(...all: Readings[]): Readings {
  const worst: Record<string, number | Limited> = {};
  const ofEngine = new Map<string, EngineCheck>();
  const rank = (reading: number | Limited): number => (typeof reading === 'number' ? reading : shareOf(reading));
  for (const { engine = [], ...readings } of all) {
    for (const [name, reading] of Object.entries(readings)) {
      if (reading !== undefined && rank(reading) >= rank(worst[name] ?? reading)) worst[name] = reading;
    }
    for (const check of engine)
      if (rank(check) >= rank(ofEngine.get(check.name) ?? check)) ofEngine.set(check.name, check);
  }
  return { ...worst, engine: [...ofEngine.values()] };
}
