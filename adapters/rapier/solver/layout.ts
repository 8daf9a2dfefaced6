// Where things lie in Rapier's memory, in bytes. Rapier's own records are those of the binary that kernel.ts checks.
import { WIDTH } from './lanes.js';

/** What Rapier's solver has at hand in a step. */
export const CONTEXT = { bodies: 68, geometry: 88, chunks: 92, parameters: 128 };
export const GROUP = { bodyCount: 4, chunkCount: 20, substeps: 72, iterations: 76, substep: 80 };
export const PARAMETERS = {
  softness: 0,
  fixedSoftness: 8,
  step: 16,
  lengthUnit: 28,
  correctionRate: 36,
  speedLimit: 44,
};
/** The addresses of the arrays that have one item a body, and the sizes of those items. */
export const BODY_ARRAYS = { velocities: [4, 32], poses: [16, 64], gains: [40, 32], inertias: [96, 48] } as const;
export const POSE = { rotation: 0, position: 16, inverseInertia: 28 };
/** The principal inertias are followed by their inverses, and by a flag for a body that precesses. */
export const INERTIA = { frame: 0, principal: 16 };

/** A chunk is the constraints of four pairs of shapes, one in each lane. Its body is -1 where that is fixed. */
export const CHUNK = {
  size: 3712,
  normal: 0,
  inverseMasses: [48, 96],
  friction: 160,
  tangent: 176,
  bodies: 3616,
  pointCount: 3680,
};
/** One for each point. A lever is a body's arm times a direction. The impulses are followed by the sums of the earlier ones. */
export const NORMAL = { first: 224, size: 288, levers: [0, 48], impulse: 224, earlier: 240, mass: 256 };
export const TANGENTS = { first: 1376, size: 560, levers: [0, 96], impulses: 448, inverseMasses: 512 };
/** A point's rebound is the restitution times its speed as the step began, negative as it closes. */
export const GEOMETRY = { size: 768, pointSize: 176, rebound: 48, onBodies: [64, 112], gap: 160, restitution: 752 };

/** The offsets of fields that follow each other, from how many items each has. */
function packed<Name extends string>(itemSize: number, counts: Record<Name, number>): Record<Name | 'size', number> {
  let size = 0;
  const offsets = Object.entries<number>(counts).map(([name, count]) => [
    name,
    (size += itemSize * count) - itemSize * count,
  ]);
  return { ...Object.fromEntries(offsets), size };
}

/** The start of our own records. Each field is a number of four bytes. */
export const HEADER = packed(4, {
  /** The pose of a fixed body. */
  restPose: 16,
  velocities: 1,
  poses: 1,
  gains: 1,
  inertias: 1,
  chunks: 1,
  geometry: 1,
  /** Or 0, for none. */
  remainders: 1,
  bodies: 1,
  quartets: 1,
  pairs: 1,
  bodyCount: 1,
  substep: 1,
  perSubstep: 1,
  /** Between two bodies that move, and then with one that is fixed. */
  erp: 2,
  softness: 2,
  correctionLimit: 1,
  speedLimit: 1,
  spinLimit: 1,
  /** Whether rebounds are solved with the rest. */
  rebounds: 1,
  /** The bodies of a contact that is corrected by more than this speed are marked with the number of the pass. */
  tolerance: 1,
  pass: 1,
  hasMarked: 1,
});

/** One body, in single floats. The first stands for all that are fixed. Its move and turn are those since the step began. */
export const BODY = packed(4, { velocity: 8, move: 3, markedIn: 1, turn: 4 });

/** Four bodies, one in each lane. */
export const QUARTET = packed(WIDTH, {
  /** What forces add to the velocity and the spin in a substep. */
  gain: 6,
  /** The velocity and the spin without what the contacts have added in this substep. */
  unheld: 6,
  /** The principal axes as the step began. */
  axes: 4,
  inertia: 3,
  inverseInertia: 3,
});

/**
 * One chunk. Its axes are two tangents and the normal, and its origin is its first point. A twist is the velocity and
 * the spin of the first body against the second, and a wrench an impulse and its moment, six values each on those axes.
 */
export const PAIR = packed(WIDTH, {
  /** Eight addresses: the first body of each lane, and then the second. */
  bodies: 2,
  /** The integers of `FLAGS`. */
  flags: 1,
  axes: 9,
  arms: 6,
  /** For each body, three inverse masses and the six values of its inverse inertia. */
  mobility: 18,
  erp: 1,
  softness: 1,
  /** The largest change of a speed in the last pass, m/s. */
  correction: 1,
  friction: 1,
  restitution: 1,
  /** The slip and the twisting that a normal impulse and its two moments give. */
  coupling: 9,
});
/** The bytes of one body's `mobility`. */
export const MOBILITY = 9 * WIDTH;
/** A chunk is `idleFor` so many more substeps, in which none of its points can close. */
export const FLAGS = packed(4, { pointCount: 1, isRough: 1, rebounds: 1, idleFor: 1 });

/** Four of these follow each `PAIR`. */
export const POINT = packed(WIDTH, {
  at: 3,
  /** The gap over the substep, m/s. */
  closing: 1,
  mass: 1,
  /** The parts of the twist that matter to normal forces, for a unit impulse. */
  response: 3,
  impulse: 1,
  /** The sum of the impulses of the earlier substeps. */
  earlier: 1,
  firstGap: 1,
  easedMass: 1,
  /** The parts that matter to friction, for a unit impulse along each tangent. */
  slipResponses: 10,
  frictions: 2,
  earlierFrictions: 2,
  /** The three values of a symmetric matrix. */
  slipMass: 3,
  rebound: 1,
  /** How fast the point lifts, for a unit impulse along each tangent. */
  lift: 2,
});
export const PAIR_STRIDE = PAIR.size + 4 * POINT.size;

/** For each body that moves: what rounding has kept from its position, as four floats. */
export const REMAINDER_BYTES = 16;
/** Of a single-precision number. */
export const ROUNDING = 2 ** -23;
