import * as z from 'zod';
import { LOCKS } from '../block.js';
import { frictionCoefficient, metres, name, rule, secondsOrZero, vector } from '../quantities.js';

const BOND_KINDS = ['fixed', 'ball', 'hinge', 'slider', 'piston', 'motor', 'spring', 'general'] as const;
export const BREAK_MODES = ['tension', 'compression', 'shear', 'bending', 'torsion'] as const;

const inUnit = (unit: string, description?: string): z.ZodOptional<z.ZodNumber> =>
  z.number().positive().meta({ unit, description }).optional();
const direction = vector.refine(
  (v) => v.some((x) => x !== 0),
  rule('a direction cannot be [0, 0, 0]', 'Give one such as [0, 0, 1].'),
);
const patterns = z.array(name).min(1);

const commonKeys = {
  friction: frictionCoefficient
    .optional()
    .describe("adds this share of the compression to the shear limit; by default the two materials' friction"),
  damping: secondsOrZero.optional().describe('a dashpot beside each spring, of this times its stiffness'),
};

const singleBondSchema = z.strictObject({
  name: name.optional().describe('a bond with a name has its forces in the history'),
  between: z.tuple([name, name]).describe('two blocks, or a block and `ground`'),
  at: vector.optional().describe('m; by default the middle of the face that they share'),
  normal: direction.optional().describe('the direction of tension; by default across that face'),
  kind: z.enum(BOND_KINDS).default('fixed'),
  axis: direction.optional().describe('of a hinge, slider, piston or motor'),
  free: z.array(z.enum(LOCKS)).optional().describe("of a general bond: the ground's axes that it leaves free"),
  speed: z.number().optional().meta({ unit: '°/s', description: 'of a motor: the second block, about the axis' }),
  rise: secondsOrZero.optional().describe('the time in which a motor reaches its speed'),
  limits: z
    .strictObject({
      tension: inUnit('N'),
      compression: inUnit('N'),
      shear: inUnit('N', 'with no compression'),
      bending: inUnit('N·m'),
      torsion: inUnit('N·m'),
    })
    .optional()
    .describe('a limit left out is infinite'),
  stiffness: z
    .strictObject({
      normal: inUnit('N/m'),
      shear: inUnit('N/m'),
      bending: inUnit('N·m/rad'),
      torsion: inUnit('N·m/rad'),
    })
    .optional()
    .describe('a direction left out is rigid, or free in a spring'),
  contact: z.boolean().optional().describe('whether the two also collide while they are bonded'),
  ...commonKeys,
});

const faceBondsSchema = z.strictObject({
  touching: z
    .union([z.literal('all'), patterns])
    .describe('bond the faces that these blocks share; * and ? are wildcards, and `ground` may be listed'),
  to: patterns.optional().describe('bond them only to these blocks'),
  gap: metres.optional().describe('also bond faces up to this far apart, as across a mortar joint'),
  preset: z.enum(['masonry', 'concrete']).optional().describe('strengths, modulus and damping to start from'),
  strength: z
    .strictObject({
      tension: inUnit('Pa'),
      compression: inUnit('Pa'),
      shear: inUnit('Pa', 'the cohesion; it limits torsion too'),
      bending: inUnit('Pa', 'at the edge of a face; by default the strength in tension'),
    })
    .optional()
    .describe('a strength left out is infinite'),
  reinforcement: z
    .strictObject({
      ratio: z.number().positive().max(1).describe("the steel's share of a face's area"),
      strength: z.number().positive().default(500e6).meta({ unit: 'Pa', description: 'of the steel' }),
    })
    .optional()
    .describe('adds to the strengths; it is as brittle as the rest'),
  modulus: inUnit('Pa', "Young's modulus, which gives each face its stiffness"),
  stiffness: z
    .strictObject({ normal: inUnit('Pa/m'), shear: inUnit('Pa/m') })
    .optional()
    .describe('in place of what the modulus gives; with neither, a face is rigid'),
  ...commonKeys,
});

export const bondSchema = z.union([singleBondSchema, faceBondsSchema]);

export type SingleBond = z.output<typeof singleBondSchema>;
export type FaceBonds = z.output<typeof faceBondsSchema>;
export type BreakMode = (typeof BREAK_MODES)[number];
