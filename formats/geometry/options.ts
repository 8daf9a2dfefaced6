import * as z from 'zod';
import { blockSchema } from '../../model/block.js';
import { metresOrZero, name, vector } from '../../model/quantities.js';
import { rule } from '../check.js';
import { lengthFactor } from '../units.js';

const patterns = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]);
const selectionKeys = {
  name: patterns.optional().describe('* and ? are wildcards'),
  below: z.number().optional().meta({ unit: 'm', description: 'its lowest point is at or below this height' }),
  above: z.number().optional().meta({ unit: 'm', description: 'its lowest point is above this height' }),
};
const selectionSchema = z.union([patterns, z.strictObject(selectionKeys)]);

export const geometryOptionsSchema = z.strictObject({
  file: z.string().min(1).describe('OBJ, STL, glTF, GLB, COMPAS JSON or a Chrono brick file'),
  units: z
    .string()
    .refine((text) => lengthFactor(text) !== undefined, rule('not a unit of length', 'Give m, cm, mm, in or ft.'))
    .optional()
    .describe("the file's own, or else m"),
  up: z.enum(['x', 'y', 'z']).optional().describe('y for glTF and brick files, and z for the others'),
  by: z
    .enum(['pieces', 'objects', 'groups'])
    .optional()
    .describe('what makes one block; by default each connected piece of each object or group'),
  name: name.optional().describe('goes before the name of each block, with a hyphen'),
  material: name.optional(),
  materials: z
    .record(name, selectionSchema)
    .optional()
    .describe('the blocks of each other material; the last match counts'),
  fixed: z
    .union([z.boolean(), selectionSchema])
    .optional()
    .describe('the supports: name patterns, or { below: height }'),
  setDown: z.boolean().optional().describe('move it up or down until its lowest point is at z = 0'),
  at: vector.optional().describe('then move it by this much, m'),
  maxOverlap: metresOrZero
    .optional()
    .describe("overlaps up to this are cut away; 5 % of a block's thickness by default"),
  headGap: metresOrZero.optional().describe('open each upright joint to this width'),
  segments: blockSchema.shape.segments.describe('divide each free block into so many bonded pieces'),
  brittle: blockSchema.shape.brittle.describe('each free block splits when an impact passes its strength'),
});

export type GeometryOptions = z.output<typeof geometryOptionsSchema>;
export type Selection = z.output<typeof selectionSchema>;
