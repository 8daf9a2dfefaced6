import * as z from 'zod';
import { metresOrZero, seconds } from '../model/quantities.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';

/** m; all assumed. */
const [LEVEL, SIDE, ARM_SIDE, POST] = [1.5, 0.25, 0.05, 0.3];
const MATERIALS = { steel: { density: 7850, friction: 0.5 }, weightless: { density: 1e-3, friction: 0.5 } };

const limit = (unit: string): z.ZodOptional<z.ZodNumber> =>
  z.number().positive().meta({ unit, description: "the bond's limit; infinite by default" }).optional();

const support: typeof standingBlock = (...given) => ({ ...standingBlock(...given), fixed: true, material: 'steel' });

export const cantilever = defineScenario({
  summary: 'A weight on one bond, hanging from it or at the end of a weightless arm',
  parameters: z.strictObject({
    mass: z.number().positive().default(100).meta({ unit: 'kg' }),
    arm: metresOrZero.default(1).describe('its length; at 0 the weight hangs from the bond'),
    tension: limit('N'),
    shear: limit('N'),
    bending: limit('N·m'),
    duration: seconds.default(1),
  }),
  build({ mass, arm, duration, ...limits }) {
    const weight = { name: 'weight', box: [SIDE, SIDE, SIDE] as const, mass, material: 'steel' };
    const loading = { kind: 'rest', duration } as const;
    if (arm === 0) {
      return {
        materials: MATERIALS,
        blocks: [
          support('ceiling', [3 * SIDE, 3 * SIDE, ARM_SIDE], [0, 0, LEVEL]),
          { ...weight, at: [0, 0, LEVEL - SIDE / 2] },
        ],
        bonds: [{ name: 'root', between: ['ceiling', 'weight'], limits }],
        loading,
      };
    }
    // The weight rides on top of the arm's end, and so clears the post however short the arm is.
    const top = LEVEL + ARM_SIDE / 2;
    const parts = [
      { box: [arm, ARM_SIDE, ARM_SIDE], at: [arm / 2, 0, LEVEL], material: 'weightless' },
      { box: weight.box, at: [arm, 0, top + SIDE / 2 + ARM_SIDE / 10], material: 'steel' },
    ] as const;
    return {
      materials: MATERIALS,
      blocks: [support('post', [POST, POST, top], [-POST / 2, 0, 0]), { name: 'weight', parts: [...parts], mass }],
      bonds: [{ name: 'root', between: ['post', 'weight'], at: [0, 0, LEVEL], normal: [1, 0, 0], limits }],
      loading,
    };
  },
});
