import * as z from 'zod';
import { hertz, metresOrZero, secondsOrZero } from '../model/quantities.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';

// No drawings of the house are published, so every size here is assumed, in m.
const SLAB = [10.3, 6.3, 0.25] as const;
const [STOREY, COLUMN] = [2.7, 0.16];
const COLUMNS_X = [-4.93, -0.98, 2.97, 4.93];
const COLUMNS_Y = [-1.894, 1.966];
const SLAB_SEGMENTS = [8, 4, 1] as const;
const COLUMN_SEGMENTS = 3;
/** Two solid counters on the ground floor, at these y, with room to lie between them. */
const COUNTER = [2.6, 0.5, 0.9] as const;
const COUNTERS = [0.2, 1.4];

const steelShare = z.number().positive().max(0.1);

export const dominoHouse = defineScenario({
  summary: "Le Corbusier's Dom-Ino frame of concrete slabs and columns, shaken to collapse with people in it",
  parameters: z.strictObject({
    storeys: z.int().min(1).max(6).default(2),
    displacement: metresOrZero.default(0.25).describe("the amplitude of the ground's motion along x"),
    frequency: hertz.default(0.8),
    cycles: z.number().positive().default(4).describe('the amplitude grows over the first three'),
    tail: secondsOrZero.default(2).describe('the quiet time in which the rubble settles'),
    slabSteel: steelShare.default(0.005).describe("reinforcement, as a share of a slab's section"),
    columnSteel: steelShare.default(0.02).describe("reinforcement, as a share of a column's section"),
  }),
  build({ storeys, displacement, frequency, cycles, tail, slabSteel, columnSteel }) {
    const clear = STOREY - SLAB[2];
    const floors = Array.from({ length: storeys }, (_, i) => ({ number: i + 1, level: i * STOREY }));
    const places = COLUMNS_X.flatMap((x) => COLUMNS_Y.map((y) => [x, y]));
    return {
      materials: { concrete: { density: 2400, friction: 0.6 } },
      blocks: [
        ...COUNTERS.map((y, i) => ({ ...standingBlock(`counter${i + 1}`, COUNTER, [-3, y, 0]), fixed: true })),
        ...floors.flatMap(({ number, level }) => [
          ...places.map(([x, y], i) => ({
            ...standingBlock(`column${number}-${i + 1}`, [COLUMN, COLUMN, clear], [x, y, level]),
            segments: COLUMN_SEGMENTS,
          })),
          { ...standingBlock(`slab${number}`, SLAB, [0, 0, level + clear]), segments: SLAB_SEGMENTS },
        ]),
      ],
      bonds: [
        { touching: 'all', preset: 'concrete', reinforcement: { ratio: columnSteel } },
        { touching: ['slab*'], preset: 'concrete', reinforcement: { ratio: slabSteel } },
      ],
      dummies: floors.flatMap(({ number, level }) => [
        { name: `standing${number}`, at: [1, 0, level] as const },
        { name: `lying${number}`, at: [-3, 0.8, level] as const, posture: 'lying' as const },
      ]),
      debris: {},
      track: [`slab${storeys}`],
      loading: { kind: 'shake', x: { sine: { displacement, frequency, cycles, start: 'smooth' } }, tail },
    };
  },
});
