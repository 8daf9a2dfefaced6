import * as z from 'zod';
import { QUANTITIES } from '../../model/loading.js';
import { seconds, secondsOrZero } from '../../model/quantities.js';
import { rule } from '../check.js';
import { MOTION_UNIT_EXAMPLES, motionUnit } from '../units.js';

/** What a file may leave unsaid. */
export const readingOptionsSchema = z.strictObject({
  dt: seconds.optional().describe('the time step, for a file that does not state it'),
  quantity: z.enum(QUANTITIES).optional().describe('which to take, from a file that holds several'),
  units: z
    .string()
    .refine(motionUnit, rule('not a unit of ground motion', `Give ${MOTION_UNIT_EXAMPLES}.`))
    .optional()
    .describe('for a file that does not state them'),
  sheet: z.string().optional().describe('for a workbook with several'),
});

export const recordOptionsSchema = z.strictObject({
  record: z.string().min(1).describe('a file'),
  scale: z.number().optional().describe('a factor; a negative one turns the record round'),
  pga: z.number().positive().optional().meta({ unit: 'm/s²', description: 'scale it to this peak acceleration' }),
  channel: z.union([z.string(), z.number()]).optional().describe('a name, or a place from 1'),
  trim: z
    .tuple([secondsOrZero, seconds])
    .optional()
    .describe('the times between which it is kept, from its first sample'),
  baseline: z
    .union([z.boolean(), z.enum(['none', 'mean', 'linear'])])
    .optional()
    .describe('true or linear: take off the straight line that leaves the ground where it began; mean: the mean'),
  ...readingOptionsSchema.shape,
});

export type ReadingOptions = z.output<typeof readingOptionsSchema>;
export type RecordOptions = z.output<typeof recordOptionsSchema>;
