// Whether a structure that is left to itself can still fall. docs/method.md has the reasoning.
import { distanceInside, outlineOf } from '../geometry/outline.js';
import { composePoses, inverse, inversePose, rotate, transform } from '../geometry/rotation.js';
import { addScaled, dot, length, mean, scale, subtract, type Vec3 } from '../geometry/vector.js';
import { placedCorners, thicknessOf } from '../model/body.js';
import { GROUND, isFree, type Body, type BodyId, type Joint } from '../model/scene.js';
import { poseIn, POSITION, SPIN, vectorIn, VELOCITY } from '../model/state.js';
import { fromTheTop, isBearing } from '../model/structures.js';
import { isSphere, tiltOf, turnOf, type CollapseJudge } from './collapse.js';
import type { Simulation } from './step.js';
import { OUTLOOK, REST } from './tolerances.js';

/** A block with its share of all that stands on it. */
interface Stack {
  mass: number;
  /** Σ mass × upright centre, kg·m. */
  moment: Vec3;
  /** Kinetic, and potential above upright, J. */
  energy: number;
  isMoving: boolean;
  counts: boolean;
}

/** Watches the last stretch of a run, and tells how near the blocks that still move are to having the energy to fall. */
export class Outlook {
  private last: { state: Float64Array; time: number };
  private readonly lastMoved = new Map<BodyId, number>();

  constructor(
    private readonly sim: Simulation,
    private readonly judge: CollapseJudge,
  ) {
    this.last = { state: sim.state.slice(), time: sim.totals.time };
  }

  look(): void {
    const { state, setup, totals } = this.sim;
    for (const id of setup.free) {
      const moved = length(subtract(vectorIn(state, id, POSITION), vectorIn(this.last.state, id, POSITION)));
      const most = REST.still * setup.structureOf[id].restSpeed * (totals.time - this.last.time);
      if (moved > most) this.lastMoved.set(id, totals.time);
    }
    this.last = { state: state.slice(), time: totals.time };
  }

  /** The largest energy of a moving stack, over the least that would topple it or slide it away. Nothing, if all rests. */
  risk(): number | undefined {
    const { state, setup, totals } = this.sim;
    const { scene, free, structureOf } = setup;
    const down = this.judge.fallen(state, 'down');
    const [gone, counted] = [new Set(down), new Set(this.judge.counted)];
    const isMoving = (id: BodyId): boolean =>
      totals.time - (this.lastMoved.get(id) ?? -Infinity) < OUTLOOK.quiet * structureOf[id].timeScale;
    const displaced = this.judge.fallen(state, 'displaced');
    const forGood = displaced.filter((id) => gone.has(id) || !isMoving(id));
    if (scene.gravity === 0 || this.judge.isCollapse(forGood)) return undefined;
    // A block that is out of its place and still moves may yet come back.
    if (this.judge.isCollapse(displaced)) return 1;
    const standing = free.filter((id) => !gone.has(id));
    if (!standing.some(isMoving)) return undefined;

    const beds = this.bedJoints();
    const stacks = new Map(
      standing.map((id): [BodyId, Stack] => {
        const { mass, upright } = scene.bodies[id];
        const energy = this.energyOf(id, beds[id].length > 0);
        return [
          id,
          { mass, moment: scale(upright.position, mass), energy, isMoving: isMoving(id), counts: counted.has(id) },
        ];
      }),
    );
    const restrained = this.restrained();
    let risk = 0;
    for (const id of fromTheTop(scene)) {
      const stack = stacks.get(id);
      if (!stack) continue;
      if (stack.isMoving && stack.counts && !restrained.has(id) && !isSphere(scene.bodies[id])) {
        const { arm, height } = leverOf(scene.bodies[id], beds[id], stack);
        const toTopple = stack.mass * scene.gravity * (Math.hypot(height, arm) - height);
        // Damping can take the energy from a stack that has already passed its balance.
        const lean = tiltOf(turnOf(scene, state, id)) / Math.atan2(arm, height);
        risk = Math.max(risk, stack.energy / toTopple, lean, this.slidingRisk(id, beds[id]));
      }
      handDown(stack, id, beds[id], stacks);
    }
    return Math.min(risk, OUTLOOK.mostRisk);
  }

  /** For each body, those under it. */
  private bedJoints(): Joint[][] {
    const { bodies, joints } = this.sim.setup.scene;
    const beds = bodies.map((): Joint[] => []);
    for (const joint of joints.filter(isBearing)) beds[joint.bodies[joint.normal[2] > 0 ? 1 : 0]]?.push(joint);
    return beds;
  }

  /** The blocks that a spring, a bond or their own unbroken whole holds: their weight is not what keeps them up. */
  private restrained(): Set<BodyId> {
    const { setup, bonds, forces } = this.sim;
    const { bodies } = setup.scene;
    const level = (id: BodyId): number => (isFree(bodies, id) ? bodies[id].pose.position[2] : -Infinity);
    const bonded = (bonds?.memory.held ?? []).flatMap((bond) => {
      if (bonds!.memory.broken.has(bond)) return [];
      const [a, b] = setup.scene.bonds[bond].bodies;
      return level(a) > level(b) ? a : b;
    });
    return new Set([...bonded, ...forces.sprung, ...setup.brittle.flatMap(({ pieces }) => pieces)]);
  }

  private energyOf(id: BodyId, isSeated: boolean): number {
    const { state, setup } = this.sim;
    const { mass, inertia, upright } = setup.scene.bodies[id];
    const { position, rotation } = poseIn(state, id);
    const velocity = vectorIn(state, id, VELOCITY);
    const spin = rotate(inverse(rotation), vectorIn(state, id, SPIN));
    const rise = position[2] - upright.position[2];
    const twiceKinetic = inertia.reduce((sum, part, i) => sum + part * spin[i] ** 2, mass * dot(velocity, velocity));
    // What a block that was dropped has gained by falling straight down does not tip it.
    const bounce = !isSeated && rise < 0 ? mass * velocity[2] ** 2 : 0;
    return (twiceKinetic - bounce) / 2 + mass * setup.scene.gravity * Math.max(0, rise);
  }

  /** For a block that will slide out of its place before friction stops it: how many times as far as it may go. */
  private slidingRisk(id: BodyId, bed: readonly Joint[]): number {
    const { state, setup } = this.sim;
    const { friction, gravity, bodies } = setup.scene;
    const over = ({ bodies: [a, b], materials }: Joint): number => {
      const [first, second] = [a, b].map((end): Vec3 => (end === GROUND ? [0, 0, 0] : vectorIn(state, end, VELOCITY)));
      const [x, y] = subtract(first, second);
      const speed = Math.hypot(x, y);
      if (speed < REST.still * setup.structureOf[id].restSpeed) return 0;
      const stop = speed ** 2 / (2 * friction[materials[0]][materials[1]] * gravity);
      const moved = subtract(vectorIn(state, id, POSITION), bodies[id].upright.position);
      const onward = addScaled(moved, [x, y, 0], ((id === a ? 1 : -1) * Math.min(stop, 1e9)) / speed);
      const share = this.judge.displacedShare(id, onward);
      return share > 1 ? share : 0;
    };
    return Math.max(0, ...bed.map(over));
  }
}

/** Where a stack's centre is from the nearest edge of its bed, m. */
function leverOf(body: Body, bed: readonly Joint[], { mass, moment }: Stack): { arm: number; height: number } {
  const corners = bed.length > 0 ? bed.flatMap((joint) => joint.corners) : footOf(body);
  const [x, y, z] = scale(moment, 1 / mass);
  const outline = outlineOf(corners.map((corner) => [corner[0], corner[1]]));
  // A block that cannot turn about one level axis can only tip along it.
  const [alongX, alongY] = [x, y].map((at, axis) => {
    const offsets = outline.map((point) => point[axis] - at);
    return Math.min(Math.max(...offsets), -Math.min(...offsets));
  });
  const [keepsX, keepsY] = [body.lock.includes('rotationX'), body.lock.includes('rotationY')];
  const inside = keepsX && keepsY ? Infinity : keepsX ? alongX : keepsY ? alongY : distanceInside(outline, [x, y]);
  const arm = inside > 0 ? inside : (OUTLOOK.thrustArm * thicknessOf(body)) / 2;
  return { arm, height: Math.max(0, z - mean(corners)[2]) };
}

/** The corners that a block stands on when it is upright. */
function footOf(body: Body): Vec3[] {
  const setUpright = composePoses(body.upright, inversePose(body.pose));
  const corners = placedCorners(body).map((corner) => transform(setUpright, corner));
  const lowest = corners.reduce((least, corner) => Math.min(least, corner[2]), Infinity);
  return corners.filter((corner) => corner[2] < lowest + 0.01 * thicknessOf(body));
}

/** By the joints' areas. A load that bridges several blocks bears on each at the middle of their joint. */
function handDown(stack: Stack, id: BodyId, bed: readonly Joint[], stacks: ReadonlyMap<BodyId, Stack>): void {
  const area = bed.reduce((sum, joint) => sum + joint.area, 0);
  const centre = scale(stack.moment, 1 / stack.mass);
  for (const joint of bed) {
    const lower = stacks.get(joint.bodies[joint.bodies[0] === id ? 1 : 0]);
    if (!lower) continue;
    const share = joint.area / area;
    const [x, y] = bed.length > 1 ? mean(joint.corners) : centre;
    lower.mass += share * stack.mass;
    lower.moment = addScaled(lower.moment, [x, y, centre[2]], share * stack.mass);
    lower.energy += share * stack.energy;
    lower.isMoving ||= stack.isMoving;
    lower.counts ||= stack.counts;
  }
}
