import {
  compose,
  composePoses,
  inverse,
  inversePose,
  rotate,
  transform,
  type Quaternion,
} from '../geometry/rotation.js';
import { addScaled, dot, length, subtract, type Vec3 } from '../geometry/vector.js';
import { matchBodies } from '../model/names.js';
import type { Measures } from '../model/result.js';
import { isFree, massOf, type Body, type BodyId, type Scene } from '../model/scene.js';
import { poseIn, POSITION, ROTATION, startingState, STATE_STRIDE } from '../model/state.js';
import { fromTheTop, supportsOf } from '../model/structures.js';
import type { Stage } from './stage.js';
import type { Structure } from './structures.js';
import { COLLAPSE } from './tolerances.js';

// docs/method.md defines collapse in these terms.

/** `down` cannot be undone: a block has turned over, or dropped. `displaced` also counts one that has left its place. */
export type Severity = 'down' | 'displaced';

/** The cosine of half the turn, as two quaternions give it. */
const HALF_OVERTURNED = Math.cos(COLLAPSE.overturned / 2);

export class CollapseJudge {
  /** The blocks whose fall counts toward a collapse. */
  readonly counted: readonly BodyId[];
  /** Those that have passed the experiment's own limit of displacement, at any time that was looked at. */
  private readonly pastLimit = new Set<BodyId>();
  private readonly countedMass: number;
  /** For a shard, the block that it is part of. */
  private readonly wholes: ReadonlyMap<BodyId, Body>;

  /** The least move that can be a fall, by block, m. */
  private readonly leastMoves: number[];
  /** The state of the blocks upright. Absent where the experiment has its own limit of displacement. */
  private readonly uprights?: Float64Array;
  /** The driven supports under each structure, and for each block the lowest free one under it: what it may ride on. */
  private readonly drives = new Map<Structure, BodyId[]>();
  private readonly feet: BodyId[];

  constructor(private readonly stage: Stage) {
    const { experiment, scene, free } = stage;
    const patterns = experiment.collapse.blocks;
    this.counted = patterns ? matchBodies(patterns, scene.bodies, free, ['collapse', 'blocks'], 'free block') : free;
    this.countedMass = massOf(this.stage.scene, this.counted);
    this.wholes = new Map(stage.brittle.flatMap(({ whole, pieces }) => pieces.map((piece) => [piece, whole])));
    this.leastMoves = scene.bodies.map(({ size }, id) => {
      const width = size.toSorted((a, b) => a - b)[1];
      return COLLAPSE.leastMove * Math.max(width, stage.structureOf[id]?.blockSize ?? 0);
    });
    if (experiment.collapse.displacement === undefined)
      this.uprights = startingState({ bodies: scene.bodies.map(({ upright }) => ({ pose: upright })) });
    this.feet = [...scene.bodies.keys()];
    const supports = supportsOf(scene);
    for (const id of fromTheTop(scene).reverse()) {
      for (const { body } of supports[id]) {
        if (isFree(scene.bodies, body)) this.feet[id] = this.feet[body];
        if (scene.bodies[body]?.motion !== 'driven') continue;
        const structure = stage.structureOf[id];
        this.drives.set(structure, [...new Set(this.drives.get(structure)).add(body)]);
      }
    }
  }

  fallen(state: Float64Array, severity: Severity): BodyId[] {
    return this.stage.free.filter((id) => !this.isInPlace(id, state) && this.hasFallen(id, state, severity));
  }

  isCollapse(fallen: readonly BodyId[]): boolean {
    if (fallen.length === 0) return false;
    const all = new Set(fallen);
    const mass = massOf(
      this.stage.scene,
      this.counted.filter((id) => all.has(id)),
    );
    return mass > 0 && mass >= (this.stage.experiment.collapse.massShare ?? 0) * this.countedMass * (1 - 1e-9);
  }

  measures(state: Float64Array, severity: Severity): Pick<Measures, 'collapsed' | 'fallen' | 'fallenMassShare'> {
    const fallen = this.fallen(state, severity);
    return {
      collapsed: this.isCollapse(fallen),
      fallen: fallen.map((id) => this.stage.scene.bodies[id].name),
      fallenMassShare: massOf(this.stage.scene, fallen) / massOf(this.stage.scene, this.stage.free),
    };
  }

  /** How far a move takes a block toward having left its place, which it has at 1. */
  displacedShare(id: BodyId, moved: Vec3): number {
    const { experiment, scene } = this.stage;
    if (experiment.collapse.displacement !== undefined) return length(moved) / experiment.collapse.displacement;
    const { upright, size } = this.wholes.get(id) ?? scene.bodies[id];
    const along = rotate(inverse(upright.rotation), moved);
    return Math.max(...along.map((part, axis) => Math.abs(part) / Math.max(size[axis], this.leastMoves[id])));
  }

  /** A quick test that most blocks pass, most of the time: it has moved and turned too little to have fallen in any way. */
  private isInPlace(id: BodyId, state: Float64Array): boolean {
    const { uprights } = this;
    if (!uprights) return false;
    const at = STATE_STRIDE * id;
    let moved = 0;
    let cosine = 0;
    for (let i = at + POSITION; i < at + POSITION + 3; i++) moved += (state[i] - uprights[i]) ** 2;
    for (let i = at + ROTATION; i < at + ROTATION + 4; i++) cosine += state[i] * uprights[i];
    return moved < this.leastMoves[id] ** 2 && Math.abs(cosine) > HALF_OVERTURNED;
  }

  private hasFallen(id: BodyId, state: Float64Array, severity: Severity): boolean {
    const { scene, experiment, structureOf } = this.stage;
    const body = scene.bodies[id];
    const { position } = poseIn(state, id);
    const limit = experiment.collapse.displacement;
    if (limit !== undefined) {
      if (length(subtract(position, body.pose.position)) > limit) this.pastLimit.add(id);
      if (this.pastLimit.has(id)) return true;
    }
    if (!isSphere(body) && tiltOf(turnOf(scene, state, id)) > COLLAPSE.overturned) return true;

    const movedOf = (other: BodyId): Vec3 =>
      subtract(poseIn(state, other).position, scene.bodies[other].upright.position);
    const moved = movedOf(id);
    const carried = this.drives.get(structureOf[id])?.map(movedOf) ?? [];
    const drop = carried.reduce((lowest, [, , z]) => Math.min(lowest, z), 0) - moved[2];
    const height = body.upright.position[2] - structureOf[id].base;
    if (drop > Math.max(COLLAPSE.droppedShare * height, this.leastMoves[id])) return true;
    if (severity === 'down' || limit !== undefined || this.displacedShare(id, moved) <= 1) return false;
    const foot = this.feet[id];
    if (foot !== id && !this.hasFallen(foot, state, severity)) {
      // On a tilted table nothing swings back, and to wait until the foot is down would only cost time.
      const swing = composePoses(poseIn(state, foot), inversePose(scene.bodies[foot].upright));
      const { position: from } = body.upright;
      carried.push(experiment.loading.kind === 'tilt' ? movedOf(foot) : subtract(transform(swing, from), from));
    }
    return carried.every((ride) => this.displacedShare(id, beyond(ride, moved)) > 1);
  }
}

/** What is left of a move once any share of a support's is taken from it: a block between two supports has a part of each. */
function beyond(ride: Vec3, moved: Vec3): Vec3 {
  return addScaled(moved, ride, -Math.max(0, Math.min(1, dot(moved, ride) / dot(ride, ride) || 0)));
}

export const isSphere = ({ shapes }: Body): boolean => shapes.length === 1 && shapes[0].kind === 'sphere';

/** How a block has turned from upright. */
export const turnOf = ({ bodies }: Scene, state: Float64Array, id: BodyId): Quaternion =>
  compose(poseIn(state, id).rotation, inverse(bodies[id].upright.rotation));

/** The angle by which a rotation tips the vertical, rad. */
export const tiltOf = (q: ArrayLike<number>): number =>
  2 * Math.atan2(Math.sqrt(q[0] * q[0] + q[1] * q[1]), Math.sqrt(q[2] * q[2] + q[3] * q[3]));
