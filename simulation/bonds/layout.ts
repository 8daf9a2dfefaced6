// Where the bonds' numbers lie in the memory that their routines work on.

export const SIX = 6;
/** A matrix of six by six, row after row. */
export const BLOCK = SIX * SIX;
/** Stands for the ground or a fixed body at the end of a bond. */
export const HELD = -1;
export const [INTEGER_BYTES, DOUBLE_BYTES] = [4, 8];

/** How many numbers each array has for a body. Before its first body it has room for `HELD`, which stays at rest. */
export const OF_BODIES = {
  /** As in the state of a run. */
  state: 13,
  /** The mass, the three principal inertias, the mass that has weight, and what locks add to the six of each direction. */
  constants: 11,
  /** The force and the torque besides the bonds'. */
  applied: SIX,
  /** A block of its mass and inertia, and the same factored. */
  masses: BLOCK,
  massFactors: BLOCK,
  /** Velocity and spin. A solver finds them without the bonds, and leaves them with. */
  velocities: SIX,
  changes: SIX,
  /** The change of velocity that the engine's contacts are expected to give in a step. */
  expected: SIX,
  /** How fast the solved velocity leaves those contacts, m/s. */
  rebounds: 1,
  /** The impulse and its moment for the engine to give in a step. */
  totals: SIX,
};

/**
 * And for a bond. It gives the impulse `held − gain × rate` in each of its six directions, where the rate is how fast it
 * gives way at the end of the step: a spring and a dashpot by backward Euler.
 */
export const OF_BONDS = {
  /** Its rotation on the first body, and its position on the second. */
  frames: 7,
  /** The arm to it from each of its bodies, and then the axis of each direction, which is 0 where that is free. */
  placings: 24,
  gains: SIX,
  held: SIX,
  /** What a rate has beyond the part that the velocities give. */
  biases: SIX,
  impulses: SIX,
  /** The force and moment in its springs, on its second body and in its own frame. */
  loads: SIX,
  /** What a load gains from a unit impulse beyond `held`, 1/s. */
  loadings: SIX,
  /** One over each stiffness. */
  compliances: SIX,
  /** Two integers: its bodies. */
  ends: 1,
};

export const ARRAYS = { ...OF_BODIES, ...OF_BONDS };
export type ArrayName = keyof typeof ARRAYS;
export const ARRAY_NAMES = Object.keys(ARRAYS) as ArrayName[];

/** The memory opens with these numbers, by their index, and the address of each array follows them. */
export const SCALARS = {
  step: 0,
  /** The time over which a bond aims ahead, so that straight steps stay on a curved path. */
  lead: 1,
  blockSize: 2,
  /** What a routine has summed or found. */
  result: 3,
  gravity: 4,
  count: 7,
};
export const addressOfArray = (name: ArrayName): number =>
  DOUBLE_BYTES * SCALARS.count + INTEGER_BYTES * ARRAY_NAMES.indexOf(name);

/**
 * A block of a sparse factor, in bytes. `body` is that of its row, and `link` is the address of that body's column. A
 * column starts with its diagonal block, whose `link` is the column's end.
 */
export const FACTOR_BLOCK = { body: 0, link: 4, values: 8, size: 8 + DOUBLE_BYTES * BLOCK };
/** What a bond adds to a block, as integers: the bond, its ends of the block's row and column, and the block's address. */
export const TERM = { bond: 0, rowEnd: 4, columnEnd: 8, block: 12, size: 16 };
/**
 * A bond that is relaxed by itself, in bytes. For each end it has the change of that body's velocity from a unit impulse
 * in each direction, and then the rates from those impulses, with its own give, factored.
 */
export const RELAXED = {
  bond: 0,
  responses: 8,
  factor: 8 + 2 * DOUBLE_BYTES * BLOCK,
  size: 8 + 3 * DOUBLE_BYTES * BLOCK,
};
