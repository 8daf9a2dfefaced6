import * as z from 'zod';
import { numbersOf } from '../data/facts.js';
import type { Lock } from '../model/block.js';
import { InputError } from '../model/errors.js';
import { frictionCoefficient, GRAVITY, metres } from '../model/quantities.js';
import { densityOf } from './masonry/stone.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';
import { wall } from './wall.js';

const granite = (quantity: string) => (): number => numbersOf('shear-walls', 'granite')(quantity);

const OUT_OF_PLANE: Lock[] = ['y', 'rotationX', 'rotationZ'];
/** The default displacements, as shares of the height. */
const DRIFTS = { monotonic: 0.01, cyclic: [0.002, 0.005, 0.01] };
/** The default speed, as a share of √(g × height). */
const SPEED_SHARE = 0.005;

export const shearWall = defineScenario({
  summary: 'A dry wall under a loaded beam, pushed or cycled in its plane (by default, Vasconcelos and Lourenço 2006)',
  parameters: z.strictObject({
    precompression: z
      .number()
      .positive()
      .default(100e3)
      .meta({ unit: 'N', description: "on the wall's top, with the beam's weight" }),
    test: z.enum(['monotonic', 'cyclic']).default('monotonic'),
    top: z.enum(['free', 'fixed']).default('free').describe('whether the beam can turn; it can always rise'),
    displacement: metres.optional().describe('of a monotonic test; by default 1 % of the height'),
    cycles: z
      .array(metres)
      .min(1)
      .optional()
      .describe('the amplitudes of a cyclic test, m; by default 0.2, 0.5 and 1 % of the height'),
    repeat: z.int().min(1).max(100).default(1).describe('the cycles at each amplitude'),
    speed: z.number().positive().optional().meta({ unit: 'm/s', description: 'by default 0.005 √(g × height)' }),
    length: metres.default(granite('length')).describe('along x'),
    height: metres.default(granite('height')),
    thickness: metres.default(granite('thickness')),
    blockLength: metres.default(granite('blockLength')),
    blockHeight: metres.default(granite('blockHeight')),
    bond: wall.parameters.shape.bond,
    overlap: wall.parameters.shape.overlap,
    openings: wall.parameters.shape.openings,
    beamHeight: metres.default(granite('beamHeight')).describe('it is pushed at half of this above the wall'),
    density: densityOf(granite('density')()),
    friction: frictionCoefficient.default(granite('friction')),
  }),
  build({ precompression, test, top, displacement, cycles, repeat, speed, beamHeight, ...walling }) {
    const { length, height, thickness, density } = walling;
    const misplaced =
      test === 'cyclic' ? displacement && 'displacement' : (cycles && 'cycles') || (repeat > 1 && 'repeat');
    if (misplaced) {
      const other = test === 'cyclic' ? 'monotonic' : 'cyclic';
      throw new InputError(misplaced, `a ${test} test has no use for it`, `Leave it out, or set test to ${other}.`);
    }
    const { materials, blocks } = wall.build(wall.parameters.parse(walling));
    const beam = standingBlock('beam', [length, thickness, beamHeight], [length / 2, thickness / 2, height]);
    const weight = density * length * thickness * beamHeight * GRAVITY;
    const short = (value: number): number => Number(value.toPrecision(6));
    const pace = speed ?? Number((SPEED_SHARE * Math.sqrt(GRAVITY * height)).toPrecision(2));
    const time = (displacement ?? DRIFTS.monotonic * height) / pace;
    const free: Lock[] = top === 'free' ? ['z', 'rotationY'] : ['z'];
    const amplitudes = cycles ?? DRIFTS.cyclic.map((drift) => short(drift * height));
    return {
      materials,
      blocks: [...blocks, { ...beam, lock: top === 'free' ? OUT_OF_PLANE : [...OUT_OF_PLANE, 'rotationY'] }],
      loads: [{ block: 'beam', force: [0, 0, short(weight - precompression)] }],
      loading:
        test === 'cyclic'
          ? {
              kind: 'push',
              drive: [{ block: 'beam', displacement: { cycles: amplitudes, repeat, speed: pace }, free }],
            }
          : {
              kind: 'push',
              drive: [{ block: 'beam', velocity: [pace, 0, 0], rise: short(0.4 * time), free }],
              duration: short(1.2 * time),
            },
    };
  },
});
