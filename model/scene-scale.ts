import { boundsOf, sizeOf } from '../geometry/bounds.js';
import { byAxis, cross, length, normalize, subtract, ZERO, type Vec3 } from '../geometry/vector.js';
import { thicknessOf } from './body.js';
import { drivesOf, stepForDrives } from './drives.js';
import type { Experiment } from './experiment.js';
import { reachOf } from './joints.js';
import { grainOfLoads, peakLoads } from './loads.js';
import { shakeMotions } from './motion.js';
import { bodyLookup } from './names.js';
import { GRAVITY } from './quantities.js';
import { isFree, type Body, type BodyId, type Joint, type Scene } from './scene.js';
import {
  areaOf,
  freeIds,
  fromTheTop,
  handedDown,
  isBearing,
  massRatios,
  onceLanded,
  ridersOf,
  structuresOf,
  supportsOf,
  typicalThickness,
  unseatedBlocks,
  type Support,
  type Unseated,
} from './structures.js';

/** All that an engine's default settings may depend on. */
export interface SceneScale {
  /** The typical thickness of a free block, m. */
  readonly blockSize: number;
  /** The largest extent of the structure, m. */
  readonly extent: number;
  /** The largest ratio of a free block's length to its thickness. */
  readonly slenderness: number;
  readonly freeBlocks: number;
  /** m/s²; the Earth's for a weightless scene. */
  readonly gravity: number;
  /** The number of equal blocks in a column that would sink as far as this structure does. It grows with mass ratios. */
  readonly stackDepth: number;
  /** Whether blocks bridge others, and so twist their joints. */
  readonly interlocked: boolean;
  /** Whether much of its weight goes through sloping joints, as in an arch or a dome. */
  readonly vaulted: boolean;
  /** Whether a drive pushes a block off its centre, which twists its joint too. */
  readonly pushedOffCentre: boolean;
  /** Whether any shape is other than a box or a sphere. */
  readonly hasHulls: boolean;
  /** Whether any blocks are bonded, for which the step is shorter than the contacts need. */
  readonly bonded?: boolean;
  /** Whether the loading throws blocks about, or only brings them slowly to collapse. */
  readonly dynamic: boolean;
  /** Whether all that is asked is the load at which the structure begins to move, as in a tilt. */
  readonly seeksOnset: boolean;
  /** The longest step that still follows the loading, the springs and the bonds, s. */
  readonly longestStep: number;
  /** Where the joints have a stiffness: the longest explicit step that is stable on them, s. */
  readonly stableStep?: number;
  /**
   * The fields above describe the scene as a whole, and so mostly its commonest blocks. These describe each structure in
   * it by itself, and each statue or small thing that stands on one. Settings should suit the hardest.
   */
  readonly places?: readonly PlaceScale[];
}

/** A `SceneScale`'s fields for some of its blocks. */
export interface PlaceScale extends Pick<SceneScale, 'blockSize' | 'freeBlocks' | 'interlocked' | 'vaulted'> {
  /** Here it counts forces, springs, drives and blocks that will land as loads, and grows where a thin block bears them. */
  readonly stackDepth: number;
  /** The most times its own mass that a block carries, where that comes from far heavier blocks. Otherwise 0. */
  readonly massRatio: number;
  /** The fastest that one of its blocks is thrown, or lands from where it starts, m/s. */
  readonly hitSpeed: number;
  /** Here it also keeps a block that falls or is thrown from going deep into the thinnest one in its way. */
  readonly longestStep: number;
}

/** The scale as it would be with each of its places alone. */
export const placesOf = (scale: SceneScale): (SceneScale & PlaceScale)[] =>
  scale.places?.map((place) => ({ ...scale, ...place, places: undefined })) ?? [
    { ...scale, massRatio: 0, hitSpeed: 0 },
  ];

/** The time in which gravity moves things by a given length, s. Durations are multiples of it, to hold at any size. */
export const fallTime = (length: number, gravity: number): number => Math.sqrt(length / (gravity || GRAVITY));

/** Within 8°. */
const LEVEL = 0.99;

export function sceneScale(scene: Scene, experiment: Experiment): SceneScale {
  const ids = freeIds(scene);
  const free = ids.map((id) => scene.bodies[id]);
  const centres = sizeOf(boundsOf(free.map(({ pose }) => pose.position)));
  const supports = supportsOf(scene);
  const bearing = scene.joints.filter(isBearing);
  const { blockSize, freeBlocks, interlocked, vaulted } = buildOf(scene, ids, supports, bearing);
  const { sunk } = sinking(
    scene,
    supports,
    scene.bodies.map(({ mass }) => mass),
  );
  const { kind } = experiment.loading;
  const step = Math.min(
    longestStep(scene, experiment),
    grainOfLoads(scene),
    stepForDrives(scene, experiment.loading),
    bondedStep(scene, blockSize),
    thrownStep(scene, blockSize),
  );
  return {
    blockSize,
    extent: Math.max(...centres) + free.reduce((most, { size }) => Math.max(most, ...size), 0),
    slenderness: free.reduce((most, body) => Math.max(most, Math.max(...body.size) / thicknessOf(body)), 1),
    freeBlocks,
    gravity: scene.gravity || GRAVITY,
    stackDepth: columnThatSinks(sunk),
    interlocked,
    vaulted,
    pushedOffCentre: isPushedOffCentre(scene, experiment),
    hasHulls:
      scene.blocks.some(({ brittle }) => brittle) ||
      scene.bodies.some(({ shapes }) => shapes.some((shape) => shape.kind === 'hull' || shape.kind === 'mesh')),
    ...(scene.bonds.length > 0 && { bonded: true }),
    dynamic: kind === 'shake' || kind === 'rest',
    seeksOnset: kind === 'tilt',
    longestStep: step,
    places: findPlaces(scene, experiment, supports, step),
  };
}

function buildOf(
  scene: Scene,
  ids: readonly BodyId[],
  supports: Support[][],
  bearing: readonly Joint[],
): Omit<PlaceScale, 'stackDepth' | 'massRatio' | 'hitSpeed' | 'longestStep'> {
  const bridging = ids.filter((id) => new Set(supports[id].map(({ body }) => body)).size > 1).length;
  return {
    blockSize: typicalThickness(scene, ids),
    freeBlocks: ids.length,
    interlocked: bridging >= Math.max(2, ids.length / 5),
    vaulted: bearing.filter(({ normal }) => Math.abs(normal[2]) < LEVEL).length > bearing.length / 5,
  };
}

/** A block may sink this many times as far, for its thickness, as a whole structure may for its typical block's. */
const THIN_ALLOWANCE = 4;

function findPlaces(scene: Scene, experiment: Experiment, supports: Support[][], wholeStep: number): PlaceScale[] {
  const { bodies } = scene;
  const structures = structuresOf(scene);
  const unseated = unseatedBlocks(scene, supports);
  const eventual = onceLanded(supports, unseated);
  const ratios = massRatios(scene, eventual);
  const { sunk, give } = sinking(scene, eventual, loadsOf(scene, experiment, structures));
  const hits = hitsOf(scene, unseated);
  const jointsOf = bodies.map((): Joint[] => []);
  for (const joint of scene.joints.filter(isBearing)) for (const id of joint.bodies) jointsOf[id]?.push(joint);

  const places = [...structures, ...ridersOf(scene, structures, supports)].map((ids): PlaceScale => {
    const build = buildOf(scene, ids, supports, [...new Set(ids.flatMap((id) => jointsOf[id]))]);
    const thin = (id: BodyId): number => (give[id] * build.blockSize) / (THIN_ALLOWANCE * thicknessOf(bodies[id]));
    const bonded = ids.length > 1 ? bondedStep(scene, build.blockSize) : Infinity;
    return {
      ...build,
      stackDepth: columnThatSinks(ids.map((id) => Math.max(sunk[id], thin(id)))),
      massRatio: ids.reduce((most, id) => Math.max(most, ratios[id]), 0),
      hitSpeed: ids.reduce((most, id) => Math.max(most, hits.speeds[id]), 0),
      longestStep: ids.reduce((least, id) => Math.min(least, hits.steps[id]), Math.min(wholeStep, bonded)),
    };
  });
  return [...new Map(places.map((place) => [JSON.stringify(place), place])).values()];
}

/** What a drive needs is not known beforehand. Sliding a structure, or hinging an arch, takes about this share of its load. */
const DRIVE_SHARE = 0.5;

/** Each body's weight and all that pushes on it, as a mass. */
function loadsOf(scene: Scene, { springs }: Experiment, structures: readonly BodyId[][]): number[] {
  const { bodies } = scene;
  const gravity = scene.gravity || GRAVITY;
  const loads = peakLoads(scene).map((force, id) => bodies[id].mass + force / gravity);
  const find = bodyLookup(bodies);
  springs.forEach(({ between, ends, stiffness, length: unstressed }, i) => {
    const span = length(subtract(ends[1], ends[0]));
    between.forEach((name, end) => {
      const id = find(name, ['springs', i, 'between'], { near: ends[end], orGround: true });
      if (isFree(bodies, id)) loads[id] += (stiffness * Math.abs(span - (unstressed ?? span))) / gravity;
    });
  });
  const drives = bodies.filter(({ motion }) => motion === 'driven');
  for (const ids of drives.length ? structures : []) {
    const total = ids.reduce((sum, id) => sum + loads[id], 0);
    const pushed = new Set(drives.map((drive) => nearestTo(drive, scene, ids)));
    for (const id of pushed) loads[id] += (DRIVE_SHARE * total) / pushed.size;
  }
  return loads;
}

function nearestTo(body: Body, { bodies }: Scene, among: readonly BodyId[]): BodyId {
  const own = reachOf(body);
  const gaps = among.map((id) => {
    const { min, max } = reachOf(bodies[id]);
    return length(byAxis((axis) => Math.max(0, min[axis] - own.max[axis], own.min[axis] - max[axis])));
  });
  return among[gaps.indexOf(gaps.reduce((least, gap) => Math.min(least, gap)))];
}

function isPushedOffCentre({ bodies }: Scene, { loading }: Experiment): boolean {
  const free = bodies.filter(({ motion }) => motion === 'free');
  return drivesOf(loading).some(({ block, moves }) => {
    const { position } = bodies.find(({ name }) => name === block)!.pose;
    const away = (body: Body): Vec3 => subtract(body.pose.position, position);
    const nearest = free.reduce((best, body) => (length(away(body)) < length(away(best)) ? body : best));
    return moves.some(
      ({ vector }) => Math.abs(cross(away(nearest), normalize(vector))[2]) > 0.1 * thicknessOf(nearest),
    );
  });
}

/**
 * Both engines' contacts give way in proportion to their load over the mass of the blocks that touch. This hands the
 * weight down through the bed joints and adds those ratios on the way up: a column of n equal blocks sums to n²/2.
 */
function sinking(scene: Scene, supports: Support[][], loads: readonly number[]): { sunk: number[]; give: number[] } {
  const { bodies } = scene;
  const downward = fromTheTop(scene);
  const carried = handedDown(scene, supports, loads);
  const [sunk, give] = [bodies.map(() => 0), bodies.map(() => 0)];
  for (const id of downward.toReversed()) {
    let [stiffness, below] = [0, 0];
    for (const { body, area } of supports[id]) {
      const share = area / areaOf(supports[id]);
      stiffness += share * (isFree(bodies, body) ? 2 / (1 / bodies[id].mass + 1 / bodies[body].mass) : bodies[id].mass);
      if (isFree(bodies, body)) below += share * sunk[body];
    }
    if (stiffness) give[id] = carried[id] / stiffness;
    sunk[id] = below + give[id];
  }
  return { sunk, give };
}

const columnThatSinks = (sunk: readonly number[]): number =>
  Math.max(1, Math.sqrt(2 * sunk.reduce((most, value) => Math.max(most, value), 0)) - 0.5);

/** Of the block size: neither engine looks along a body's path, so a hit begins as an overlap of up to one step's travel. */
const TRAVEL_IN_A_STEP = 0.1;

const thrownStep = ({ blocks }: Scene, blockSize: number): number =>
  (TRAVEL_IN_A_STEP * blockSize) / blocks.reduce((most, { velocity = ZERO }) => Math.max(most, length(velocity)), 0);

/** Of the thinner of two blocks that are known to meet: within what the health check on overlaps allows. */
const TRAVEL_INTO_THINNEST = 0.04;

/** For each body, the speed of its fall or its throw, and the longest step that follows it. */
function hitsOf(
  { bodies, blocks, gravity }: Scene,
  unseated: readonly Unseated[],
): Record<'speeds' | 'steps', number[]> {
  const thinnest = (ids: readonly BodyId[]): number =>
    ids.reduce((least, id) => Math.min(least, thicknessOf(bodies[id])), Infinity);
  const speeds = blocks.map(({ velocity = ZERO }) => length(velocity));
  const thinnestOfAll = thinnest([...bodies.keys()]);
  const steps = speeds.map((speed) => (TRAVEL_IN_A_STEP * thinnestOfAll) / speed);
  for (const { id, below, drop } of unseated) {
    speeds[id] = Math.sqrt(speeds[id] ** 2 + 2 * gravity * drop);
    steps[id] = Math.min(steps[id], (TRAVEL_INTO_THINNEST * thinnest([id, ...below])) / speeds[id]);
  }
  return { speeds, steps };
}

/** Bonds and contacts hand a load to each other once a step, whatever an engine's substeps. */
const BONDED_STEPS_PER_FALL = 200;

/** A light block in contact stops a heavy one that is bonded to it only slowly. Between these ratios, the step makes up for it. */
const MASS_RATIOS = [25, 2500];

function bondedStep({ bonds, bodies, gravity }: Scene, blockSize: number): number {
  if (bonds.length === 0) return Infinity;
  const ratio = bonds.reduce((most, { bodies: pair }) => {
    const masses = pair.flatMap((id) => (isFree(bodies, id) ? bodies[id].mass : []));
    return Math.max(most, Math.max(...masses) / Math.min(...masses));
  }, MASS_RATIOS[0]);
  const shortening = Math.sqrt(Math.min(ratio, MASS_RATIOS[1]) / MASS_RATIOS[0]);
  return fallTime(blockSize, gravity) / BONDED_STEPS_PER_FALL / shortening;
}

/** Springs and dashpots act between steps, so a step must be this short against their own time scale. */
const SPRING_STEP_SHARE = 0.1;

function longestStep({ bodies }: Scene, { loading, springs, blocks }: Experiment): number {
  let longest = loading.kind === 'shake' ? Math.min(...shakeMotions(loading).map(({ grain }) => grain)) : Infinity;
  for (const { velocityRise } of blocks) if (velocityRise) longest = Math.min(longest, velocityRise / 10);
  const totals = new Map<string, { stiffness: number; damping: number }>();
  for (const { between, stiffness, damping } of springs) {
    for (const name of between) {
      const total = totals.get(name) ?? { stiffness: 0, damping: 0 };
      totals.set(name, { stiffness: total.stiffness + stiffness, damping: total.damping + damping });
    }
  }
  for (const { name, source, mass, motion } of bodies) {
    const total = motion === 'free' && (totals.get(name) ?? totals.get(source ?? name));
    if (total)
      longest = Math.min(
        longest,
        SPRING_STEP_SHARE * Math.min(Math.sqrt(mass / total.stiffness), mass / total.damping),
      );
  }
  return longest;
}
