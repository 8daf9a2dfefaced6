import * as z from 'zod';
import { degrees, frictionCoefficient, metres } from '../model/quantities.js';
import { MARBLE } from './masonry/marble.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';

export const slope = defineScenario({
  summary: 'One block on a table that tilts until it slides',
  parameters: z.strictObject({
    length: metres.default(MARBLE.length).describe('along x'),
    width: metres.default(MARBLE.thickness).describe('along y'),
    height: metres.default(MARBLE.height),
    friction: frictionCoefficient.default(MARBLE.friction),
    azimuth: degrees.default(0).describe('the downhill direction: 0 is +x, 90 is +y'),
  }),
  build({ length, width, height, friction, azimuth }) {
    return {
      materials: { stone: { density: MARBLE.density, friction } },
      blocks: [standingBlock('block', [length, width, height])],
      loading: { kind: 'tilt', azimuth },
    };
  },
});
