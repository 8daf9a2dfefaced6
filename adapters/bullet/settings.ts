import { z } from 'zod';
import { metresOrZero } from '../../model/quantities.js';
import type { SolverSettings } from '../../model/result.js';
import { fallTime, type SceneScale } from '../../model/scene-scale.js';
import type { EnginePreset, SolverOverrides } from '../engine.js';
import { impactShare, isWall, overlay, tidy } from '../settings.js';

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
  splitThreshold: metresOrZero.describe('an overlap beyond this is taken out without adding energy'),
  splitErp: share.describe('the share of such an overlap that a substep takes out'),
  roundCone: z
    .boolean()
    .describe('turn two kept friction directions toward the force, so that friction is the same every way'),
  pairFriction: z
    .boolean()
    .describe("use the experiment's friction and restitution for a pair; Bullet multiplies the two"),
  gyroscopic: z.boolean().describe('keep the angular momentum of a tumbling block'),
  skin: metresOrZero.describe('how far shapes are grown so that a contact is found before it closes'),
  stagger: metresOrZero.describe(
    'how far the rims of touching faces are set apart; faces that share an edge lose contact points',
  ),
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
      splitThreshold: 0.04,
      splitErp: 0.8,
      roundCone: false,
      pairFriction: false,
      gyroscopic: false,
      skin: 0,
      stagger: 0,
      exactHulls: false,
      edgeContacts: true,
      footings: false,
      boxDetector: false,
    },
  };
}

const REFINEMENT = { draft: 0.5, standard: 1, fine: 2 };

/** docs/engines.md gives this rule and its reasons. */
function fromScene(scale: SceneScale, refinement: number): BulletSettings {
  const { blockSize, gravity, stackDepth, interlocked } = scale;
  const forStiffness = isWall(scale) ? 4.2 * Math.max(stackDepth, 10) : Math.max(220, 10 * stackDepth);
  const stepsPerFall = Math.max(forStiffness, 600 * impactShare(scale));
  const step = Math.min(fallTime(blockSize, gravity) / stepsPerFall, scale.longestStep) / refinement;
  return {
    step: tidy(step),
    substeps: 1,
    iterations: 10,
    erp: 0,
    margin: 0,
    bullet: {
      lengthScale: tidy(2.8 / blockSize),
      contactThreshold: tidy(Math.min(0.02, 0.2 / scale.slenderness)),
      warmStarting: 1,
      splitThreshold: tidy(0.018 * blockSize),
      splitErp: 0.2,
      roundCone: true,
      pairFriction: true,
      gyroscopic: true,
      skin: tidy((interlocked ? 7e-4 : 1e-4) * blockSize),
      stagger: tidy(1.8e-3 * blockSize),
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
