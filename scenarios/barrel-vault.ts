import * as z from 'zod';
import { metres } from '../model/quantities.js';
import { arch, buildArch } from './arch.js';
import { layStretch } from './masonry/courses.js';
import { checkBlockCount, densityOf } from './masonry/stone.js';
import { defineScenario } from './scenario.js';
import { STONE_DENSITY } from './standing-block.js';

const { radius, thicknessRatio, embrace, friction, test } = arch.parameters.shape;

export const barrelVault = defineScenario({
  summary: 'A circular barrel vault in courses: at rest, tilted, or on spreading supports',
  parameters: z.strictObject({
    courses: z.int().min(3).max(1000).default(15).describe('from one springing to the other'),
    radius: radius.unwrap().default(2).describe('of the centre line'),
    thicknessRatio,
    embrace,
    length: metres.default(3).describe('along y'),
    blockLength: metres.default(1).describe('along y'),
    bond: z.enum(['running', 'stack']).default('running').describe('stack: a row of separate arches'),
    density: densityOf(STONE_DENSITY),
    friction: friction.unwrap().default(0.7),
    test,
  }),
  build({ courses, length, blockLength, bond, ...ring }) {
    checkBlockCount(courses * Math.ceil(length / blockLength), 'courses and blockLength');
    return buildArch({ ...ring, voussoirs: courses, depth: length }, 'courses', (course) =>
      layStretch({ bond, blockLength, overlap: 0.5 }, course, [0, length]).map(({ span: [from, to] }, i) => ({
        name: `vault-${course + 1}-${i + 1}`,
        span: [from - length / 2, to - length / 2],
      })),
    );
  },
});
