import * as z from 'zod';
import { GRAVITY, hertz, metres, seconds } from '../model/quantities.js';
import { defineScenario } from './scenario.js';
import { noSlipFriction, standingBlock, STONE_DENSITY } from './standing-block.js';

export const forcedRocking = defineScenario({
  summary: 'A rigid block on a base that accelerates as a sine or a one-sine pulse (Han 2023; Zhang and Makris 2001)',
  parameters: z.strictObject({
    width: metres.default(1).describe('along x, the direction of shaking'),
    height: metres.default(2.5),
    depth: metres.optional().describe('along y; by default the height'),
    intensity: z.number().min(0).default(2).describe('the peak acceleration over g tan α, which just lifts the block'),
    frequency: hertz.default(1.5),
    duration: seconds.default(10),
    // Strong shaking all but unloads the edge: Han's grid needs up to 31 before the first peak.
    friction: noSlipFriction(50),
    waveform: z.enum(['sine', 'pulse']).default('sine').describe('a pulse is one cycle of the sine'),
    planar: z
      .boolean()
      .default(true)
      .describe("the block turns about y only, as Han's does; a free cube may tumble sideways"),
  }),
  build({ width, height, depth = height, intensity, frequency, duration, friction, waveform, planar }) {
    const acceleration = (intensity * GRAVITY * width) / height;
    const sine = { acceleration, frequency, ...(waveform === 'pulse' && { cycles: 1 }) };
    return {
      materials: { stone: { density: STONE_DENSITY, friction } },
      blocks: [
        { ...standingBlock('block', [width, depth, height]), ...(planar && { lock: ['rotationX', 'rotationZ'] }) },
      ],
      loading: { kind: 'shake', x: { sine }, duration },
      // Once the block is over, the rocking equation no longer describes it.
      collapse: { stop: true },
    };
  },
});
