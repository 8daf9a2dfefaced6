import * as z from 'zod';
import { blockSchema, materialSchema, springSchema } from './block.js';
import { bondSchema } from './bonds/schema.js';
import { debrisSchema } from './debris.js';
import { dummySchema } from './dummy.js';
import { jointsSchema } from './joint-stiffness.js';
import { loadingSchema, loadSchema } from './loading.js';
import { measuredSchema } from './measured.js';
import { frictionCoefficient, GRAVITY, metres, name } from './quantities.js';

const collapseSchema = z.strictObject({
  blocks: z.array(name).min(1).optional().describe('only these count; * and ? are wildcards'),
  massShare: z.number().min(0).max(1).optional().describe('the share of their mass that must fall'),
  displacement: metres.optional().describe('a block has fallen once its centre has moved this far'),
  stop: z.boolean().optional().describe('end the run at collapse'),
});

/** An experiment that needs no other file. The forms that name files or scenarios are resolved to this one. */
export const experimentSchema = z.strictObject({
  kind: z.literal('experiment').default('experiment'),
  format: z.literal(1).default(1),
  gravity: z.number().nonnegative().default(GRAVITY).meta({ unit: 'm/s²' }),
  materials: z.record(name, materialSchema),
  friction: z
    .array(z.strictObject({ between: z.tuple([name, name]), value: frictionCoefficient }))
    .default([])
    .describe('for pairs of materials; any other pair has the smaller of its two'),
  joints: jointsSchema
    .optional()
    .describe('a stiffness for the dry joints, which are otherwise as rigid as can be had'),
  ground: z
    .union([z.literal('none'), z.strictObject({ material: name.optional() })])
    .default({})
    .describe("the plane z = 0; of the first block's material by default"),
  blocks: z.array(blockSchema).min(1),
  springs: z.array(springSchema).default([]),
  loads: z.array(loadSchema).optional().describe('forces at points of blocks, under any loading'),
  bonds: z.array(bondSchema).optional().describe('one by one, with `between`; or on faces, with `touching`'),
  track: z.array(name).min(1).optional().describe('by default the highest free block; * and ? are wildcards'),
  loading: loadingSchema,
  collapse: collapseSchema.default({}),
  debris: debrisSchema.optional().describe('measure the debris and its voids when the run ends; {} for the defaults'),
  dummies: z.array(dummySchema).optional().describe('bodies of human size and mass that fall with the structure'),
  measured: measuredSchema.optional(),
  intended: z
    .array(z.enum(['gravity', 'friction', 'density', 'strength', 'size', 'shaking', 'floating']))
    .optional()
    .describe('these unusual values are meant, and get no warning of a slip of unit'),
});

export type Experiment = z.output<typeof experimentSchema>;
/** An experiment as people and scenarios write it, with the defaults left out. */
export type ExperimentInput = z.input<typeof experimentSchema>;
