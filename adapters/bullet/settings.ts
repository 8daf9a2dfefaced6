import * as z from 'zod';
import { metresOrZero } from '../../model/quantities.js';
import type { SolverSettings } from '../../model/result.js';
import { fallTime, placesOf, type PlaceScale, type SceneScale } from '../../model/scene-scale.js';
import type { EnginePreset, SolverOverrides } from '../engine.js';
import { impactShare, isWall, leastOver, overlay, tidy } from '../settings.js';

const share = z.number().min(0).max(1);

export const ownSettings = z.strictObject({
  lengthScale: z
    .number()
    .min(1e-4)
    .max(1e6)
    .describe("Bullet's units to a metre; its thresholds suit blocks of a few units"),
  contactThreshold: share
    .min(1e-5)
    .describe("the share of a block's radius within which contact points are kept and merged"),
  warmStarting: share.describe("the share of the last substep's contact forces that a substep starts from"),
  keepLoads: z.boolean().describe('hand the force of a contact point that Bullet drops to the nearest that remains'),
  splitThreshold: metresOrZero.describe('an overlap beyond this is taken out without adding energy'),
  splitErp: share.describe('the share of such an overlap that a substep takes out'),
  roundCone: z.boolean().describe('limit friction along its two axes together, so that friction is the same every way'),
  pairFriction: z
    .boolean()
    .describe("use the experiment's friction and restitution for a pair; Bullet multiplies the two"),
  gyroscopic: z.boolean().describe('keep the angular momentum of a tumbling block'),
  skin: metresOrZero.describe('how far shapes are grown so that a contact is found before it closes'),
  stagger: metresOrZero.describe(
    'how far the rims of touching faces are set apart; faces that share an edge lose contact points',
  ),
  flushJoint: metresOrZero.describe('a step in a surface up to this height counts as flush, and catches no block'),
  impactIterations: z
    .int()
    .min(0)
    .max(1e6)
    .describe('the most iterations for an impact, solved ahead of its substep; 0 leaves it to Bullet'),
  exactHulls: z.boolean().describe('collide hulls face against face, on their exact corners'),
  edgeContacts: z
    .boolean()
    .describe(
      'with exactHulls, also test edge against edge: better in debris, but slow, and it puts false points in joints',
    ),
  footings: z.boolean().describe('carry a joint of more than four corners on several sets of four'),
  boxDetector: z.boolean().describe('where every hull is a box, use the quicker box detector'),
});

export interface BulletSettings extends SolverSettings {
  bullet: z.output<typeof ownSettings>;
}

const STOCK_MARGIN = 0.04;

function stock({ blockSize }: SceneScale): BulletSettings {
  return {
    step: 1 / 60,
    substeps: 1,
    iterations: 10,
    erp: 0.2,
    // As Bullet itself limits the margin of a small box.
    margin: Math.min(STOCK_MARGIN, tidy(blockSize / 20)),
    bullet: {
      lengthScale: 1,
      contactThreshold: 0.02,
      warmStarting: 0.85,
      keepLoads: false,
      splitThreshold: 0.04,
      splitErp: 0.8,
      roundCone: false,
      pairFriction: false,
      gyroscopic: false,
      skin: 0,
      stagger: 0,
      flushJoint: 0,
      impactIterations: 0,
      exactHulls: false,
      edgeContacts: true,
      footings: false,
      boxDetector: false,
    },
  };
}

const REFINEMENT = { draft: 0.5, standard: 1, fine: 2 };

/** Steps in the time in which a block falls by its thickness. Joints are springs, four times as stiff at half the step. */
const STEPS_PER_FALL = {
  /** Courses brace each other, so soft joints cost little: the cheapest that keeps published walls near `fine`. */
  wall: { least: 42, perBlockOfDepth: 4.2 },
  /** A column or an arch leans on its soft joints, and then falls early. */
  other: { least: 220, perBlockOfDepth: 10 },
  /** An impact is timed to one step, and the error adds up over a block's rocking. */
  impacts: 600,
};

/** Soft joints cost a narrow wall up to 0.8°. A wall of fewer `blocks` is cheap, and gets more steps in proportion. */
const SMALL_WALL = { blocks: 150, most: 2 };

/** Shares of a block's thickness. */
const LENGTHS = {
  /** Bullet's absolute thresholds suit a block of a few units. */
  unit: 1 / 2.8,
  /** Well above what a loaded joint sinks, since taking that out would shake a wall down. */
  splitThreshold: 0.018,
  /** Bridging blocks rattle, and must keep their points while they do. */
  skin: { interlocked: 7e-4, other: 1e-4 },
  /** The least that keeps rims apart while joints settle. */
  stagger: 1.8e-3,
  /** More than a loaded block sinks below its neighbour. */
  flushJoint: { interlocked: 2e-3, other: 1e-3 },
};

/** Most impacts need some tens. One that bounces off a stack of light blocks needs thousands. */
const IMPACT_ITERATIONS = 20_000;

/** Points merge within this share of a block's radius: Bullet's own, or less where a slender block's corners would. */
const CONTACT_THRESHOLD = { most: 0.02, ofThickness: 0.2 };

/** Short steps stiffen joints for less than more iterations do, but a heavy block on a light one shakes until it has enough. */
export const ITERATIONS = { least: 10, perMassRatio: 0.6, most: 2000 };
/**
 * For each time its own mass that a pushed block carries. With fewer, the force on a stack pulses as it slides, which
 * evens out in its motion but not in a peak force. A wall's blocks damp each other.
 */
const PUSHED_ITERATIONS = 2.5;

function iterationsFor(place: SceneScale & PlaceScale): number {
  const { massRatio, stackDepth, dynamic, seeksOnset } = place;
  const pushed = dynamic || seeksOnset ? 0 : Math.max(massRatio, isWall(place) ? 0 : stackDepth);
  const wanted = Math.max(ITERATIONS.least, ITERATIONS.perMassRatio * massRatio, PUSHED_ITERATIONS * pushed);
  return Math.round(Math.min(ITERATIONS.most, wanted));
}

function stepFor(place: SceneScale & PlaceScale): number {
  // Four times the iterations stiffen a joint as much as half the step.
  const depth = place.stackDepth / Math.sqrt(iterationsFor(place) / ITERATIONS.least);
  const { least, perBlockOfDepth } = STEPS_PER_FALL[isWall(place) ? 'wall' : 'other'];
  const finer = isWall(place) ? Math.min(SMALL_WALL.most, Math.max(1, SMALL_WALL.blocks / place.freeBlocks)) : 1;
  const stepsPerFall = Math.max(least, finer * perBlockOfDepth * depth, STEPS_PER_FALL.impacts * impactShare(place));
  return Math.min(fallTime(place.blockSize, place.gravity) / stepsPerFall, place.longestStep);
}

function fromScene(scale: SceneScale, refinement: number): BulletSettings {
  const { blockSize, slenderness } = scale;
  const smallest = leastOver(scale, (place) => place.blockSize);
  const interlocked = placesOf(scale).some((place) => place.interlocked);
  return {
    step: tidy(leastOver(scale, stepFor) / refinement),
    substeps: 1,
    iterations: placesOf(scale).reduce((most, place) => Math.max(most, iterationsFor(place)), 0),
    // With a full warm start, any ERP makes a stack drift.
    erp: 0,
    margin: 0,
    bullet: {
      lengthScale: tidy(1 / (LENGTHS.unit * smallest)),
      contactThreshold: tidy(Math.min(CONTACT_THRESHOLD.most, CONTACT_THRESHOLD.ofThickness / slenderness)),
      warmStarting: 1,
      keepLoads: true,
      splitThreshold: tidy(LENGTHS.splitThreshold * smallest),
      splitErp: 0.2,
      roundCone: true,
      pairFriction: true,
      gyroscopic: true,
      skin: tidy(LENGTHS.skin[interlocked ? 'interlocked' : 'other'] * blockSize),
      stagger: tidy(LENGTHS.stagger * blockSize),
      flushJoint: tidy(LENGTHS.flushJoint[interlocked ? 'interlocked' : 'other'] * blockSize),
      impactIterations: IMPACT_ITERATIONS,
      exactHulls: true,
      edgeContacts: false,
      footings: true,
      boxDetector: true,
    },
  };
}

export function resolveSettings(preset: EnginePreset, scale: SceneScale, overrides: SolverOverrides): BulletSettings {
  return overlay(preset === 'stock' ? stock(scale) : fromScene(scale, REFINEMENT[preset]), overrides, 'bullet');
}
