import * as z from 'zod';
import { measuredSchema } from '../model/measured.js';
import { check, rule } from './check.js';
import type { Document } from './document.js';

export const MOST_TRIALS = 100_000;

const hasKeys = (mapping: object): boolean => Object.keys(mapping).length > 0;
const paths = z.record(z.string(), z.unknown()).default({}).describe('values for paths, as --set takes them');

const tunedSchema = z
  .strictObject({
    range: z
      .tuple([z.number(), z.number()])
      .refine(([low, high]) => low < high, rule('it does not rise', 'Give the lowest value, and then a higher one.')),
    log: z.boolean().default(false).describe('search by ratios, not by differences'),
    integer: z.boolean().default(false).describe('a path that takes only whole numbers needs no such mark'),
  })
  .refine(({ range, log }) => !log || range[0] > 0, rule('a log scale cannot reach 0', 'Start the range above it.'));

const caseSchema = z.strictObject({
  name: z.string().min(1).optional(),
  experiment: z
    .union([z.string().min(1), z.record(z.string(), z.unknown())])
    .describe("a scenario's name, a file, or what such a file holds"),
  set: paths,
  measured: z.record(z.string(), z.unknown()).optional().describe("in place of the experiment's own"),
  against: z.enum(['measured', 'laboratory', 'theory']).optional().describe('by default the first that there is'),
  measures: z.array(measuredSchema.keyof()).min(1).optional().describe('which of its references count'),
  weight: z.number().positive().default(1),
});

export const studySchema = z.strictObject({
  kind: z.literal('study').optional(),
  format: z.literal(1).optional(),
  engine: z.string().min(1).optional().describe("bullet, rapier, or the path of an engine's module"),
  preset: z.string().min(1).optional().describe('the solver settings to start from'),
  set: paths,
  tune: z
    .record(z.string(), tunedSchema)
    .refine(hasKeys, rule('it is empty', 'Give a path, as in solver.erp: { range: [0, 0.9] }.')),
  fit: z.array(caseSchema).min(1).describe('the cases whose error is made least'),
  heldOut: z.array(caseSchema).default([]).describe('cases that only judge the result'),
  errorLimit: z
    .number()
    .positive()
    .refine((limit) => limit < 1, rule('it is a share', 'Give 0.02 for 2 %.'))
    .meta({ exclusiveMaximum: 1 })
    .optional()
    .describe('find the cheapest values whose error is no larger'),
  budget: z.int().min(1).max(MOST_TRIALS).default(100).describe('trials'),
  population: z.int().min(4).max(MOST_TRIALS).optional().describe('trials to a generation'),
  seed: z.int().default(1),
});

export type StudyInput = z.input<typeof studySchema>;
export type StudyCase = z.output<typeof caseSchema>;
export type StudyFile = z.output<typeof studySchema> & Pick<Document, 'placeOf'>;

export const checkStudy = ({ data, placeOf }: Pick<Document, 'data' | 'placeOf'>): StudyFile => ({
  ...check(studySchema, data, placeOf),
  placeOf,
});
