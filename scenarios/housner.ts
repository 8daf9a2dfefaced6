import * as z from 'zod';
import { box as boxSolid } from '../geometry/polyhedron.js';
import { metres, seconds } from '../model/quantities.js';
import { defineScenario } from './scenario.js';
import { leaned, noSlipFriction, standingBlock, STONE_DENSITY } from './standing-block.js';

export const housner = defineScenario({
  summary: 'A rigid block let go from a tilt, rocking freely (Housner 1963)',
  parameters: z.strictObject({
    width: metres.default(0.5).describe('along x, the direction in which it rocks'),
    height: metres.default(1),
    depth: metres.optional().describe('along y; by default the height'),
    release: z.number().min(0).default(0.5).describe('the starting tilt, as a share of the toppling angle α'),
    duration: seconds.default(5),
    friction: noSlipFriction(10),
    shape: z.enum(['box', 'hull', 'mesh']).default('box').describe('what the engine is given to collide'),
  }),
  build({ width, height, depth = height, release, duration, friction, shape }) {
    const { box, ...placed } = leaned(standingBlock('block', [width, depth, height]), release);
    const shapes = { box: { box }, hull: { hull: [...boxSolid(box).vertices] }, mesh: { box, mesh: true } };
    return {
      materials: { stone: { density: STONE_DENSITY, friction } },
      blocks: [{ ...placed, ...shapes[shape] }],
      loading: { kind: 'rest', duration },
    };
  },
});
