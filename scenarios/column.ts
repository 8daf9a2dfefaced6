import * as z from 'zod';
import { degrees, frictionCoefficient, metres } from '../model/quantities.js';
import { MARBLE } from './masonry/marble.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';

export const column = defineScenario({
  summary: 'A column of equal blocks on a table that tilts until it topples',
  parameters: z.strictObject({
    count: z.int().min(1).max(1000).default(21).describe('of blocks'),
    thickness: metres.default(MARBLE.thickness).describe('along x'),
    length: metres.default(MARBLE.length).describe('along y'),
    blockHeight: metres.default(MARBLE.height),
    scale: z.number().positive().default(1).describe('multiplies every length'),
    friction: frictionCoefficient.default(MARBLE.friction),
    azimuth: degrees.default(0).describe('the downhill direction: 0 is +x, 90 is +y'),
  }),
  build({ count, thickness, length, blockHeight, scale, friction, azimuth }) {
    const height = scale * blockHeight;
    return {
      materials: { stone: { density: MARBLE.density, friction } },
      blocks: Array.from({ length: count }, (_, i) =>
        standingBlock(`block${i + 1}`, [scale * thickness, scale * length, height], [0, 0, i * height]),
      ),
      loading: { kind: 'tilt', azimuth },
    };
  },
});
