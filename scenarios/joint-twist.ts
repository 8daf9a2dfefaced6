import * as z from 'zod';
import { frictionCoefficient, GRAVITY, metres } from '../model/quantities.js';
import { fallTime } from '../model/scene-scale.js';
import { MARBLE } from './masonry/marble.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';

/** The push lasts this many times √(length/g), and goes this share of the length: slowly enough to leave out inertia. */
const [DURATION, TRAVEL] = [20, 0.005];
/** How far the pusher reaches above the joint, as a share of the block's height. */
const REACH = 0.04;

export const jointTwist = defineScenario({
  summary: 'One block pushed sideways near its end, at the level of its bed, until the joint twists',
  parameters: z.strictObject({
    length: metres.default(MARBLE.length).describe('along x'),
    width: metres.default(MARBLE.thickness).describe('along y, the direction of the push'),
    height: metres.default(MARBLE.height),
    arm: z
      .number()
      .min(0.25)
      .max(0.98)
      .default(0.98)
      .describe("from the block's centre to the push, over half its length"),
    friction: frictionCoefficient.default(MARBLE.friction),
  }),
  build({ length, width, height, arm, friction }) {
    const duration = DURATION * fallTime(length, GRAVITY);
    const foot = [(arm * length) / 2 + length / 4, -width, (REACH - 1) * height] as const;
    return {
      materials: { stone: { density: MARBLE.density, friction }, smooth: { density: MARBLE.density, friction: 0 } },
      blocks: [
        { ...standingBlock('block', [length, width, height]), material: 'stone' },
        { ...standingBlock('pusher', [length / 2, width, height], foot), material: 'smooth' },
      ],
      loading: {
        kind: 'push',
        drive: [{ block: 'pusher', velocity: [0, (2 * TRAVEL * length) / duration, 0], rise: duration }],
        duration,
      },
    };
  },
});
