import { composePoses, inverse, inversePose, ORIGIN, rotate, transform, type Pose } from '../../geometry/rotation.js';
import { addScaled, byAxis, scale, subtract, toDegrees, ZERO, type Vec3 } from '../../geometry/vector.js';
import { GROUND, type Body, type BodyId, type Bond, type Scene } from '../../model/scene.js';
import { poseIn, SPIN, vectorIn, VELOCITY, type Contact } from '../../model/state.js';
import { SIX } from '../bonds/layout.js';
import type { Simulation } from '../step.js';

/** A force, and a moment about a point that goes without saying. */
export interface Wrench {
  readonly force: Vec3;
  readonly moment: Vec3;
}

/** What a bond that still holds does to its second body, about `at`. */
export interface BondLoad extends Wrench {
  readonly bond: Bond;
  readonly at: Vec3;
  readonly isBroken: boolean;
}

/** All that a step shows of the joints. It is cheap to take, and is worked out only if it is kept. */
export interface JointSample {
  readonly time: number;
  /** Of the table, °. */
  readonly tilt: number;
  readonly state: Float64Array;
  readonly contacts: readonly Contact[];
  readonly bonds: readonly BondLoad[];
  /** The brittle blocks that have split. */
  readonly split: ReadonlySet<BodyId>;
  /** Where some friction is not reported: what the joints must have given each free body, about its centre. */
  readonly needed?: ReadonlyMap<BodyId, Wrench>;
}

/** How a body has moved since the start. */
export const motionOf = ({ bodies }: Scene, state: Float64Array, id: BodyId): Pose =>
  id === GROUND ? ORIGIN : composePoses(poseIn(state, id), inversePose(bodies[id].pose));

/** Of the step just taken. With `of`, it may hold no more than what acts on those bodies. */
export function sampleJoints(sim: Simulation, of?: ReadonlySet<BodyId>): JointSample {
  const some = sim.contacts(of);
  const lacksFriction = some.some(({ frictionForce }) => !frictionForce);
  const [x, y, z] = sim.gravity ?? ZERO;
  return {
    time: sim.totals.time,
    tilt: sim.setup.experiment.loading.kind === 'tilt' ? toDegrees(Math.atan2(Math.hypot(x, y), -z)) : 0,
    state: sim.state.slice(),
    contacts: lacksFriction && of ? sim.contacts() : some,
    bonds: bondLoads(sim, lacksFriction ? undefined : of),
    split: new Set(sim.brittle?.fractures.keys()),
    needed: lacksFriction ? new Map(sim.setup.free.map((id) => [id, neededBy(sim, id)])) : undefined,
  };
}

function bondLoads({ bonds, setup: { scene, settings }, state }: Simulation, of?: ReadonlySet<BodyId>): BondLoad[] {
  if (!bonds) return [];
  const { impulses } = bonds.solver.linkage.arrays;
  return bonds.memory.held.flatMap((i) => {
    const bond = scene.bonds[i];
    if (of && !bond.bodies.some((id) => of.has(id))) return [];
    const [first, second] = bond.bodies.map((id) => motionOf(scene, state, id));
    const { rotation } = composePoses(first, bond.frame);
    const [force, moment] = [0, 3].map((from) =>
      rotate(
        rotation,
        byAxis((axis) => impulses[SIX * i + from + axis] / settings.step),
      ),
    );
    return { bond, at: transform(second, bond.frame.position), force, moment, isBroken: bonds.memory.broken.has(i) };
  });
}

/** A body's change of momentum in the last step, less what gravity, damping and the applied forces gave it. */
function neededBy({ setup, state, previous, gravity = ZERO, applied }: Simulation, id: BodyId): Wrench {
  const body = setup.scene.bodies[id];
  const [force, torque] = applied.get(id) ?? [ZERO, ZERO];
  const rateOf = (momentum: (state: Float64Array) => Vec3): Vec3 =>
    addScaled(
      scale(subtract(momentum(state), momentum(previous)), 1 / setup.settings.step),
      momentum(state),
      body.damping,
    );
  const linear = rateOf((each) => scale(vectorIn(each, id, VELOCITY), body.mass));
  const angular = rateOf((each) => angularMomentum(body, each, id));
  return { force: subtract(addScaled(linear, gravity, -body.mass), force), moment: subtract(angular, torque) };
}

function angularMomentum({ inertia }: Body, state: Float64Array, id: BodyId): Vec3 {
  const { rotation } = poseIn(state, id);
  const spin = rotate(inverse(rotation), vectorIn(state, id, SPIN));
  return rotate(
    rotation,
    byAxis((axis) => inertia[axis] * spin[axis]),
  );
}
