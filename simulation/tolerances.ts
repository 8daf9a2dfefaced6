// The tunable numbers of a run. A time scale is √(height / g). The limits of the health checks stand in health.ts,
// each beside its warning, and docs/method.md explains them all.
import { toRadians } from '../geometry/vector.js';

/** The engines round a number to this share of its size. */
export const SINGLE_PRECISION = 2 ** -24;
/** A run has diverged once it has made this many times the energy that was ever there to be had. */
export const RUNAWAY_ENERGY = 10;
/** In extents of the structure. Nearer to the origin than this, moving it there would gain less than two bits. */
export const FAR_FROM_ORIGIN = 4;
/** Blocks that come within this share of their size of each other are judged as one structure. */
export const SAME_STRUCTURE = 0.1;

/** When a structure counts as still. */
export const REST = {
  /** The rest speed, as a share of √(g × block size): 0.4 mm/s for blocks of 28 mm. */
  speed: 8e-4,
  /** Drift, creep and reaction are read below this root mean square speed, in rest speeds. */
  still: 5,
  /** The reaction rings, so it is a mean of this many readings. */
  mostReactions: 32,
  /** Readings are costly in a large scene, which gets fewer. */
  blocksOverAllReactions: 400,
};

/** The rise of gravity before t = 0. */
export const SETTLE = {
  /** In time scales: long enough for the contacts to take up the weight. */
  time: 1,
  /** A jolt could break bonds, so they get this many times of a fall through the structure's extent, */
  bondedFalls: 2,
  /** and this many of its own periods. */
  bondedPeriods: 8,
  /** Joints with a stiffness add this many periods of the structure's bouncing on them. */
  jointPeriods: 12,
  /** Gravity is full after this share of the time, */
  riseShare: 0.5,
  /** and the structure is watched in this last share. */
  watchedShare: 0.2,
};

/** When a block has fallen. */
export const COLLAPSE = {
  /** rad: past the balance of all but the squattest block. */
  overturned: toRadians(75),
  /** Of a centre's height above the base. */
  droppedShare: 0.5,
  /** No shorter move is a fall, however thin the block: a share of its width, or of its structure's block size. */
  leastMove: 0.05,
};

/** Whether the outcome is certain when a run is due to end. Times are in time scales. */
export const OUTLOOK = {
  /** A block that has been still for this long is at rest, and not at the top of a swing. */
  quiet: 0.5,
  /** A structure cannot fall with less than this share of the energy that it needs. The rest allows for the engines' losses. */
  safeShare: 0.98,
  /** What stands by thrust, as an arch does, is given this share of a block's half thickness as its lever arm. */
  thrustArm: 0.25,
  /** The share is reported up to this, since nothing stops a slide without friction. */
  mostRisk: 100,
  /** After its tail, a shake is looked at this often, and goes on for at most this long. */
  interval: 0.25,
  longestWait: 100,
};

/** When the ground is too quiet to move a structure. Times are in time scales. */
export const QUIET = {
  /** What the joints carry is a mean over this time, which leaves out a solver's jitter. */
  window: 1 / 32,
  /** A mean falls short of its peak, so the peak counts as borne if it is within this share of it. */
  slack: 0.01,
  /** The steps meet each of a sine's equal peaks to within this share. */
  samePeak: 1e-4,
  /** A block that tips or slides gains at least half as much speed as the load's excess over its limit would give it. */
  excessPerYield: 2,
  /** A structure that has been still for this long is at rest, and not at the top of a swing. */
  calm: 0.5,
  /** The joints get this long to go from the load that they were left with to the present one. */
  lead: 0.25,
};

/** How a collapse is parted into rigid pieces. */
export const MECHANISM = {
  /** Of the farthest move. A block that moved less stands still, and one within it of a part's motion belongs to it. */
  toleranceShare: 0.15,
  /** How many blocks' own motions are tried as that of each part. */
  seeds: 24,
  mostParts: 24,
  /** A block changes to a neighbouring part that leaves less than this share of its misfit. */
  betterFit: 0.5,
  /** A part whose hinge would lie this many of the structure's extents away is sliding. */
  farthestHinge: 3,
};

/** How often a timed run is looked at. */
export const SAMPLING = {
  /** In time scales: between rows of the history, */
  row: 0.005,
  /** between looks for a collapse, */
  collapse: 0.02,
  /** and between readings of the overlaps. */
  penetration: 0.5,
  /** Reading the contacts costs as much as a few steps. */
  fewestStepsBetweenContacts: 200,
  /** Histories are evenly spaced and no longer than this, so that memory does not grow with a run's length. */
  mostRows: 20_000,
  mostValues: 2_000_000,
  /** A swing smaller than this (0.01°) is the give of the contacts, and not rocking, rad. */
  leastSwing: 1.75e-4,
};

/** The search for the collapse angle, and the steady ramp. */
export const TILT = {
  /** A stride is at most this, °, */
  longestStride: 4,
  /** and should move no block by more than this share of the block size, so that it gives no jolt. */
  strideMove: 0.04,
  /** The table takes this many time scales times the root of the degrees to rise, which gives each rise the same jolt. */
  rise: 0.6,
  /** And this many, until the structure first stirs. */
  quickRise: 0.125,
  /** Slip or opening has begun once a block has moved this share of the block size, beyond the contacts' give. */
  onsetMove: 0.05,
  /** It grows gradually, so it is bracketed no closer than this, °. */
  onsetWidth: 0.5,
  /** In time scales: a ramp's last angle is held this long, so that a fall that has begun can end. */
  finalHold: 10,
};

/** What the speeds at one angle mean. Times are in time scales, and speeds in rest speeds. */
export const HOLD = {
  /** A speed is a move over this time, which leaves out a solver's jitter. */
  window: 0.125,
  /** Rest is judged over several windows, which leaves out its ringing. */
  windowsAtRest: 4,
  /** Rounding alone moves a block this fast. */
  noise: 0.05,
  /** In block sizes: a quick rise that moves a block farther may have made it slip, and is not kept. */
  stirred: 0.015,
  /** Below this, a structure that slows is taken to be stopping; */
  slow: 20,
  /** above this, a trial gives it up. */
  running: 60,
  /** A hold in which the structure neither rests nor falls by then is undecided, */
  long: 20,
  /** but one that is still gathering speed gets this long: */
  longest: 400,
  /** it has this many times the speed that it had halfway. */
  gain: 1.1,
};

/** The drives of a push. */
export const PUSH = {
  /** In time scales: how soon a drive makes up what it lost to load and rounding, */
  catchUp: 0.1,
  /** and over how long its force is averaged. */
  averaging: 0.05,
  /** A mechanism runs by itself once its blocks' mean speed is this many times the drives', */
  runawayRatio: 10,
  /** and at least this share of √(g × height). */
  runawayShare: 0.05,
  /** Below this share of the peak force, the structure has left the drives. */
  spentShare: 0.005,
  /** It has begun to fall once its speed, against theirs, grows by this share in a time scale over every window. */
  growth: 0.15,
  window: 0.1,
  /** The mechanism is read as the fall begins, if the blocks have by then made this share of their move until it runs. */
  formedShare: 0.5,
};

/** The bonds' solver. docs/bonds.md has the equations. */
export const BONDS = {
  /** A group is placed and factored again once it may have turned by this, rad, or slid by this share of a block. */
  stale: 1e-4,
  /** A factorisation may cost this many products of blocks, and so many more for each body: some ten engine steps. */
  budget: { fixed: 20_000, perBody: 150 },
  /** Of Gauss–Seidel on a group that would cost more, there and back in turn. */
  iterations: 12,
  /** The share of a surprise from the contacts that the next step expects again. Below 1, it damps their ringing. */
  learning: 0.5,
  /** How fast a body may leave its contacts in a step, as a share of √(g × block size). */
  reboundShare: 0.01,
  /** A cracked face is left to the engine at this share of the load that would open or slide it. */
  shutShare: 0.9,
};

/** Debris, and the loads on dummies. */
export const DEBRIS = {
  /** In rest speeds: 2 cm/s for blocks 0.1 m thick. */
  moving: 25,
  /** About how many plumb lines meet a piece, summed over the pieces. It bounds the work, however far they scatter. */
  soundings: 120_000,
  /** s. Rigid bodies stop in one step, so the force of a blow means nothing until it is spread over a stated time. */
  blowTime: 0.05,
  /** Of a dummy's weight. Less than this is the rounding of its own contacts. */
  negligibleLoad: 1e-3,
};

/** The voids in debris. */
export const VOIDS = {
  /** The narrowest gap that is no crack: m, and a share of the structure's extent. */
  narrowest: { most: 0.2, share: 1 / 20 },
  cellsInNarrowest: 4,
  /** A face steeper than this (87°) is no roof: the z of its normal. */
  overhang: -0.05,
  /** In narrowest gaps: how far a void goes on into its corners and nooks, */
  nook: 8,
  /** and the widest crack and hole that its roof may have. */
  crack: 2,
  hatch: 6,
  /** In cells: the last steps, into those that line a surface. More would follow every open joint. */
  lining: 4,
};
