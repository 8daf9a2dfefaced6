import * as z from 'zod';
import { geometryOptionsSchema } from '../formats/geometry/options.js';
import { curveOptionsSchema } from '../formats/measured-curve.js';
import { recordOptionsSchema } from '../formats/records/options.js';
import { blockSchema, materialSchema } from '../model/block.js';
import { experimentSchema } from '../model/experiment.js';
import {
  displacementSchema,
  driveSchema,
  factorSchema,
  loadingSchema,
  loadSchema,
  pathSignalSchema,
  signalSchema,
} from '../model/loading.js';
import { measuredSchema } from '../model/measured.js';

// An experiment as it may be written, for editors and compilers. A run resolves it piece by piece, for better messages.

const [rest, shake, tilt, push] = loadingSchema.options;
const signal = z.union([recordOptionsSchema, signalSchema]).optional();
const along = z.union([recordOptionsSchema, pathSignalSchema]).optional();
const displacement = z.strictObject({ ...displacementSchema.shape, x: along, y: along, z: along }).optional();
const drive = z.strictObject({ ...driveSchema.shape, displacement });
const load = z.strictObject({ ...loadSchema.shape, signal: z.union([recordOptionsSchema, factorSchema]).optional() });

export const writtenMeasuredSchema = z.strictObject({
  ...measuredSchema.shape,
  history: z.union([curveOptionsSchema, measuredSchema.shape.history.unwrap()]).optional(),
});

export const experimentFileSchema = z.strictObject({
  ...experimentSchema.shape,
  scenario: z.string().optional().describe('a scenario to start from, which builds the blocks'),
  parameters: z.record(z.string(), z.unknown()).optional().describe("the scenario's"),
  materials: z
    .record(z.string(), materialSchema.partial())
    .optional()
    .describe("by name; beside a scenario, only what differs from the scenario's own"),
  blocks: z
    .array(z.union([blockSchema, geometryOptionsSchema]))
    .min(1)
    .optional()
    .describe('each one block, or a file of them'),
  loads: z.array(load).optional().describe('forces at points of blocks, under any loading'),
  loading: z
    .discriminatedUnion('kind', [
      rest,
      z.strictObject({ ...shake.shape, x: signal, y: signal, z: signal }),
      tilt,
      z.strictObject({ ...push.shape, drive: z.array(drive).min(1) }),
    ])
    .optional()
    .describe('a scenario has its own, and fragility needs none'),
  measured: writtenMeasuredSchema.optional().describe('your own laboratory results'),
  solver: z.record(z.string(), z.unknown()).optional().describe("settings to lay over the preset's"),
});

/** What an experiment file holds. It may name a scenario, geometry files, records and solver settings. */
export type ExperimentFile = z.input<typeof experimentFileSchema>;
