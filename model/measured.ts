import * as z from 'zod';
import { measuredBlocksSchema } from './block-measures.js';
import { degrees, metresOrZero, rule } from './quantities.js';

/** A laboratory curve once it has been read: shifted to the run's clock, in the units of the column it belongs to. */
const historySchema = z
  .strictObject({
    source: z.string().optional().describe('where it came from'),
    of: z.string().describe('a column of history.csv, such as pier.rotationY'),
    times: z.array(z.number()).min(2),
    values: z.array(z.number()).min(2),
    window: z.tuple([z.number(), z.number()]).optional().describe('the times between which it counts, s'),
    metric: z.enum(['curve', 'peaks']).default('curve'),
  })
  .refine(
    ({ times, values }) => times.length === values.length,
    rule('times and values must be equally many', 'Give one value for each time.'),
  );

/** The user's own laboratory results, under the names of a result's measures. */
export const measuredSchema = z.strictObject({
  collapsed: z.boolean().optional(),
  collapseAngle: degrees.optional(),
  maxRotation: degrees.optional(),
  maxDisplacement: metresOrZero.optional(),
  impactTimes: z.array(z.number()).optional(),
  peakRotations: z.array(z.number()).optional(),
  peakForce: z.number().optional().meta({ unit: 'N' }),
  collapseDisplacement: metresOrZero.optional(),
  mechanism: z.string().optional(),
  failureMode: z.string().optional(),
  blocks: measuredBlocksSchema.optional(),
  history: historySchema.optional(),
});

export type Measured = z.output<typeof measuredSchema>;
export type MeasuredHistory = z.output<typeof historySchema>;
