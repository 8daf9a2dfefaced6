import * as z from 'zod';
import { findFact, numbersOf } from '../data/facts.js';
import type { Block } from '../model/block.js';
import { MAX_BLOCKS } from '../model/build-scene.js';
import { InputError } from '../model/errors.js';
import { frictionCoefficient, GRAVITY, metres, metresOrZero } from '../model/quantities.js';
import { cutBlocks } from './masonry/bond.js';
import { house, partitionedWall, uShapedWall, type Plan } from './masonry/layouts.js';
import { MARBLE } from './masonry/marble.js';
import { MECHANISMS, nameMechanism } from './masonry/wall-mechanism.js';
import { defineScenario } from './scenario.js';

const SPECIMENS = ['S1', 'S2', 'S3', 'S5', 'S6', 'S7', 'S8', 'S9', 'S10', 'S22', 'S42'] as const;

const parameters = z.strictObject({
  specimen: z.enum(SPECIMENS).default('S1').describe('the layouts of S22 and S42 are assumed'),
  facade: z.int().min(2).optional().describe("the facade's length in blocks; by default the specimen's"),
  side: z.int().min(1).optional().describe("each side wall's length in blocks; by default the specimen's"),
  courses: z.int().min(1).optional().describe("by default the specimen's"),
  direction: z.enum(['inward', 'outward']).optional().describe("where the facade falls; by default the specimen's"),
  gap: metresOrZero
    .max(0.01)
    .default(MARBLE.headJoint)
    .describe('the width of the head joints, which is not published'),
  blockHeight: metres.default(MARBLE.height),
  friction: frictionCoefficient.default(MARBLE.friction),
  kerb: z.boolean().default(true).describe('a fixed strip, half a block high, along the downhill side'),
  scatter: metresOrZero.max(0.01).default(0).describe('each size of each block falls short by an even draw up to this'),
  seed: z.int().default(1).describe('of the scatter'),
  scale: z.number().positive().default(1).describe('multiplies every length'),
});

type WallParameters = z.output<typeof parameters>;

/** The specimen's plan and direction, with the parameters that were given in their place. */
export function wallPlan(given: WallParameters): Plan & { direction: string } {
  const published = numbersOf('tilt-walls', given.specimen);
  return {
    facade: given.facade ?? published('facade'),
    side: given.side ?? published('side'),
    courses: given.courses ?? published('courses'),
    direction: given.direction ?? findFact('tilt-walls', given.specimen, 'direction')!.value,
  };
}

export const tiltWall = defineScenario({
  summary: 'A dry-stone wall on a table that tilts until it falls (Restrepo-Vélez, Magenes and Griffith 2014)',
  parameters,
  build(given) {
    const { specimen, friction, seed, scale } = given;
    const plan = wallPlan(given);
    checkWall(given, plan);
    const layout = specimen === 'S22' ? partitionedWall : specimen === 'S42' ? house : uShapedWall;
    const [cell, height, gap, scatter] = [MARBLE.thickness, given.blockHeight, given.gap, given.scatter].map(
      (length) => scale * length,
    );
    const joistMass = (scale ** 3 * 2 * numbersOf('tilt-walls', 'S42')('joistReaction')) / GRAVITY;
    const blocks = cutBlocks(layout(plan), { cell, height, gap, scatter, seed }).map((block) =>
      block.name!.startsWith('joist') ? { ...block, mass: joistMass } : block,
    );
    const isInward = plan.direction === 'inward';
    const kerb: Block = {
      name: 'kerb',
      box: [cell, 2 * (plan.facade + 1) * cell, height / 2],
      at: [isInward ? (2 * plan.side + 0.5) * cell + gap / 2 : -cell / 2 - gap, plan.facade * cell, height / 4],
      material: 'stone',
      fixed: true,
    };
    const timber = numbersOf('tilt-walls', 'timber');
    const topOfFacade = blocks.filter(({ name }) => name!.startsWith(`facade-${plan.courses}-`));
    return {
      materials: {
        stone: { density: MARBLE.density, friction },
        ...(layout !== uShapedWall && { timber: { density: timber('density'), friction: timber('friction') } }),
      },
      ground: { material: 'stone' },
      blocks: given.kerb ? [...blocks, kerb] : blocks,
      track: [topOfFacade[topOfFacade.length >> 1].name!],
      loading: { kind: 'tilt', azimuth: isInward ? 0 : 180 },
    };
  },
  interpret({ experiment, measures }, given) {
    const mechanism = nameMechanism(experiment.blocks, measures.parts ?? [], wallPlan(given).courses);
    return mechanism ? { mechanism } : {};
  },
  explain(given, outcomes) {
    const { facade, side, courses } = wallPlan(given);
    const isResized = [given.facade, given.side, given.courses].some((count) => count !== undefined);
    const published = findFact('tilt-walls', given.specimen, 'mechanism')?.value;
    const named = Object.entries(MECHANISMS).filter(
      ([name]) => name === published || outcomes.some(({ mechanism }) => mechanism === name),
    );
    return [
      `This is ${isResized ? 'a wall like ' : ''}specimen ${given.specimen} of Restrepo-Vélez, Magenes and Griffith (2014): a facade ${facade} blocks long, with side walls of ${side}, in ${courses} courses.`,
      ...named.map(([name, meaning]) => `In mechanism ${name}, ${meaning}.`),
    ];
  },
});

function checkWall(given: WallParameters, { facade, side, courses }: Plan): void {
  const resized = (['facade', 'side', 'courses'] as const).find((key) => given[key] !== undefined);
  if (resized && ['S22', 'S42'].includes(given.specimen)) {
    const remedy = `Leave out ${resized}, or leave out specimen for a plain U-shaped wall.`;
    throw new InputError(resized, `${given.specimen} has a layout of its own`, remedy);
  }
  const count = (facade + 2 * side) * courses;
  if (count > MAX_BLOCKS) {
    const cause = `about ${count} blocks are more than the limit of ${MAX_BLOCKS}`;
    throw new InputError('facade, side and courses', cause, 'Make the wall smaller.');
  }
  const most = given.blockHeight / 2;
  if (given.scatter > most)
    throw new InputError('scatter', `${given.scatter} m is too much of a block`, `Keep it under ${most} m.`);
}
