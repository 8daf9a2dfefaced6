import { tiltAndTwist } from '../geometry/tilt-twist.js';
import { length, subtract, toDegrees } from '../geometry/vector.js';
import type { BlockMeasures } from '../model/block-measures.js';
import type { BodyId, Scene } from '../model/scene.js';
import { POSITION, ROTATION, SPIN, STATE_STRIDE, vectorIn, VELOCITY } from '../model/state.js';
import { turnOf } from './collapse.js';
import type { Stage } from './stage.js';

/** For each tracked block: its largest squared displacement, and the squared sines of half its largest tilt and twist. */
export type BlockPeaks = readonly number[];

/** For each tracked block: its starting position, and its upright rotation. */
const CONSTANTS = { position: 0, upright: 3, size: 7 };

/** Follows the tracked blocks. It runs in each step, so it works on flat arrays. */
export class TrackedBlocks {
  /** `turnOf` the first, in the last state that was counted. */
  readonly firstTurn = new Float64Array(4);
  private readonly ids: Int32Array;
  private readonly constants: Float64Array;

  constructor({ bodies, tracked }: Scene) {
    this.ids = Int32Array.from(tracked);
    this.constants = Float64Array.from(
      tracked.flatMap((id) => [...bodies[id].pose.position, ...bodies[id].upright.rotation]),
    );
  }

  /** The peaks with one more state counted. Checkpoints share the old ones, so they are copied before a change. */
  raise(peaks: BlockPeaks, state: Float64Array): BlockPeaks {
    const { ids, constants: c, firstTurn } = this;
    let raised: number[] | undefined;
    for (let i = 0; i < ids.length; i++) {
      const at = STATE_STRIDE * ids[i];
      let moved = 0;
      for (let axis = 0; axis < 3; axis++)
        moved += (state[at + POSITION + axis] - c[CONSTANTS.size * i + CONSTANTS.position + axis]) ** 2;
      const q = at + ROTATION;
      const u = CONSTANTS.size * i + CONSTANTS.upright;
      const x = -state[q + 3] * c[u] + state[q] * c[u + 3] - state[q + 1] * c[u + 2] + state[q + 2] * c[u + 1];
      const y = -state[q + 3] * c[u + 1] + state[q] * c[u + 2] + state[q + 1] * c[u + 3] - state[q + 2] * c[u];
      const z = -state[q + 3] * c[u + 2] - state[q] * c[u + 1] + state[q + 1] * c[u] + state[q + 2] * c[u + 3];
      const w = state[q + 3] * c[u + 3] + state[q] * c[u] + state[q + 1] * c[u + 1] + state[q + 2] * c[u + 2];
      if (i === 0) {
        firstTurn[0] = x;
        firstTurn[1] = y;
        firstTurn[2] = z;
        firstTurn[3] = w;
      }
      const level = x * x + y * y;
      const vertical = z * z + w * w;
      const tilt = level / (level + vertical);
      const twist = vertical < 1e-12 ? 0 : (z * z) / vertical;
      if (!(moved <= peaks[3 * i])) (raised ??= peaks.slice())[3 * i] = moved;
      if (!(tilt <= peaks[3 * i + 1])) (raised ??= peaks.slice())[3 * i + 1] = tilt;
      if (!(twist <= peaks[3 * i + 2])) (raised ??= peaks.slice())[3 * i + 2] = twist;
    }
    return raised ?? peaks;
  }
}

/** In rest speeds: a block that has stopped may still tremble so fast in a single step. */
const TREMBLING = 10;

export function measureBlocks(stage: Stage, before: BlockPeaks, end: Float64Array): Record<string, BlockMeasures> {
  const { scene, structureOf, structures, brittle } = stage;
  const peaks = new TrackedBlocks(scene).raise(before, end);
  const angleOf = (squaredSine: number): number => toDegrees(2 * Math.asin(Math.sqrt(squaredSine)));
  const nameOf = (id: BodyId): string =>
    (brittle.find(({ pieces }) => pieces[0] === id)?.whole ?? scene.bodies[id]).name;
  return Object.fromEntries(
    scene.tracked.map((id, i) => {
      const { pose, size } = scene.bodies[id];
      const { tilt, twist } = tiltAndTwist(turnOf(scene, end, id));
      const speed = length(vectorIn(end, id, VELOCITY)) + (length(vectorIn(end, id, SPIN)) * length(size)) / 2;
      const measures: BlockMeasures = {
        peakDisplacement: Math.sqrt(peaks[3 * i]),
        residualDisplacement: length(subtract(vectorIn(end, id, POSITION), pose.position)),
        peakTilt: angleOf(peaks[3 * i + 1]),
        residualTilt: toDegrees(tilt),
        peakTwist: angleOf(peaks[3 * i + 2]),
        residualTwist: toDegrees(twist),
        atRest: speed < TREMBLING * (structureOf[id] ?? structures[0]).restSpeed,
      };
      return [nameOf(id), measures];
    }),
  );
}
