import type { World } from '../adapters/engine.js';
import { compose, inverse, inversePose, rotate, toRotationVector, transform } from '../geometry/rotation.js';
import { add, cross, dot, length, scale, subtract, ZERO, type Vec3 } from '../geometry/vector.js';
import { appliedLoads } from '../model/loads.js';
import { factorOf, type Course } from '../model/motion.js';
import { GROUND, type BodyId } from '../model/scene.js';
import { poseIn, SPIN, vectorIn, VELOCITY } from '../model/state.js';
import type { Setup, Stage } from './stage.js';

interface End {
  readonly body: BodyId;
  /** In the body's frame. */
  readonly anchor: Vec3;
}

interface Spring {
  readonly ends: readonly End[];
  readonly stiffness: number;
  readonly damping: number;
  readonly restLength: number;
}

interface PointLoad extends End {
  readonly force: Vec3;
  readonly factor: Course;
  /** At full gravity, in the last step, N. */
  now: Vec3;
}

/** What a drive applies to a free block, until it changes it. */
export interface Actuation extends End {
  force: Vec3;
  torque: Vec3;
}

/** The experiment's forces, loads and springs. They act between steps, so that every engine gets the same ones. */
export class Forces {
  private readonly loads: PointLoad[];
  private readonly springs: Spring[];
  private readonly actuations: Actuation[] = [];
  /** The springs' force and torque on each driven body in the last step. */
  readonly onDriven = new Map<BodyId, readonly [Vec3, Vec3]>();
  /** Blocks that are held in the air while gravity rises. They get none of these forces. */
  waiting: ReadonlySet<BodyId> = new Set();

  constructor(private readonly stage: Stage) {
    const { experiment, scene, find } = stage;
    this.loads = appliedLoads(scene).map(({ body, point, force, signal }) => {
      const { position, rotation } = scene.bodies[body].pose;
      const anchor = rotate(inverse(rotation), subtract(point, position));
      const factor = factorOf(signal);
      return { body, anchor, force, factor, now: scale(force, factor.at(0)) };
    });
    this.springs = experiment.springs.map(({ between, ends, stiffness, damping, length: restLength }, i) => ({
      ends: between.map((name, end) => {
        const body = find(name, ['springs', i, 'between'], { near: ends[end], orGround: true });
        if (body === GROUND) return { body, anchor: ends[end] };
        return { body, anchor: transform(inversePose(scene.bodies[body].pose), ends[end]) };
      }),
      stiffness,
      damping,
      restLength: restLength ?? length(subtract(ends[1], ends[0])),
    }));
  }

  /** The bodies that a spring is tied to. */
  get sprung(): BodyId[] {
    return this.springs.flatMap(({ ends }) => ends.map(({ body }) => body));
  }

  /** `anchor` is in the body's frame. */
  actuate(body: BodyId, anchor: Vec3): Actuation {
    this.actuations.push({ body, anchor, force: ZERO, torque: ZERO });
    return this.actuations.at(-1)!;
  }

  /** The upward part of the forces, loads and actuations in the last step, N. */
  get lift(): number {
    return this.loads.reduce(
      (sum, { now }) => sum + now[2],
      this.actuations.reduce((sum, { force }) => sum + force[2], 0),
    );
  }

  /** For the step from a time. `share` scales the forces and loads, which rise with gravity. */
  apply(world: Pick<World, 'setForce'>, state: Float64Array, share: number, time: number, setup: Setup): void {
    if (this.loads.length + this.springs.length + this.actuations.length === 0) return;
    const { step, substeps } = setup.settings;
    // A force that is held through several substeps lags, and would pump a spring up. This reads it as far ahead.
    const lead = (step * (substeps - 1)) / (2 * substeps);
    const totals = new Map<BodyId, readonly [Vec3, Vec3]>();
    const addAt = (body: BodyId, arm: Vec3, own: Vec3, couple = ZERO): void => {
      const [force, torque] = totals.get(body) ?? [ZERO, ZERO];
      totals.set(body, [add(force, own), add(add(torque, couple), cross(arm, own))]);
    };
    for (const load of this.loads) {
      load.now = scale(load.force, load.factor.at(time + step / 2));
      addAt(load.body, placeOf(load, state).arm, scale(load.now, share));
    }
    for (const each of this.actuations) addAt(each.body, placeOf(each, state).arm, each.force, each.torque);
    for (const spring of this.springs) {
      const [from, to] = spring.ends.map((end) => placeOf(end, state));
      const span = subtract(to.point, from.point);
      const along = length(span) ? scale(span, 1 / length(span)) : ZERO;
      const rate = dot(subtract(to.velocity, from.velocity), along);
      const stretch = length(span) + lead * rate - spring.restLength;
      const pull = scale(along, spring.stiffness * stretch + spring.damping * rate);
      spring.ends.forEach(({ body }, end) => {
        if (body === GROUND || this.stage.scene.bodies[body].motion === 'fixed') return;
        addAt(body, [from, to][end].arm, end ? scale(pull, -1) : pull);
      });
    }
    for (const [body, total] of totals) {
      if (this.stage.scene.bodies[body].motion === 'driven') this.onDriven.set(body, total);
      else if (!this.waiting.has(body)) world.setForce(body, ...total);
    }
  }

  /** What the forces, loads and actuations of the last step do between two states, at full gravity, J. */
  work(before: Float64Array, after: Float64Array): number {
    if (this.loads.length + this.actuations.length === 0) return 0;
    const moved = (load: End): Vec3 => subtract(placeOf(load, after).point, placeOf(load, before).point);
    const turned = ({ body }: End): Vec3 =>
      toRotationVector(compose(poseIn(after, body).rotation, inverse(poseIn(before, body).rotation)));
    const ofDrives = this.actuations.reduce(
      (sum, each) => sum + dot(each.force, moved(each)) + dot(each.torque, turned(each)),
      0,
    );
    return this.loads.reduce((sum, load) => sum + dot(load.now, moved(load)), ofDrives);
  }

  /** In the springs, J. */
  energy(state: Float64Array): number {
    if (this.springs.length === 0) return 0;
    return this.springs.reduce((sum, { ends, stiffness, restLength }) => {
      const [from, to] = ends.map((end) => placeOf(end, state).point);
      return sum + (stiffness * (length(subtract(to, from)) - restLength) ** 2) / 2;
    }, 0);
  }
}

function placeOf({ body, anchor }: End, state: Float64Array): { point: Vec3; arm: Vec3; velocity: Vec3 } {
  if (body === GROUND) return { point: anchor, arm: ZERO, velocity: ZERO };
  const { position, rotation } = poseIn(state, body);
  const arm = rotate(rotation, anchor);
  const velocity = add(vectorIn(state, body, VELOCITY), cross(vectorIn(state, body, SPIN), arm));
  return { point: add(position, arm), arm, velocity };
}
