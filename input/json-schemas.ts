import * as z from 'zod';
import { recordsSchema } from '../formats/records-file.js';
import { settingsSchema } from '../formats/settings-file.js';
import { studySchema } from '../formats/study-file.js';
import { materialSchema } from '../model/block.js';
import { solverSchema } from './engines.js';
import { experimentFileSchema, writtenMeasuredSchema } from './file-schemas.js';
import { PRESETS } from './request.js';
import { loadScenarios } from './scenario.js';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** A JSON Schema for each kind of file that users write, by its kind. The build stores them for editors. */
export async function jsonSchemas(): Promise<Record<string, JsonSchema>> {
  const scenarios = Object.entries(await loadScenarios());
  const scenario = z.enum(scenarios.map(([name]) => name));
  const preset = z.enum(PRESETS).optional().describe('the solver settings to start from');
  // The section of an engine that is not built in cannot be known here.
  const solver = (await solverSchema()).catchall(z.looseObject({}));
  const studyCase = studySchema.shape.fit.element.extend({
    experiment: z.union([scenario, studySchema.shape.fit.element.shape.experiment]),
    measured: writtenMeasuredSchema.optional(),
  });
  const experiment = experimentFileSchema.extend({ scenario: scenario.optional(), solver: solver.optional() });
  return {
    experiment: {
      ...ofFile('experiment', experiment),
      if: { required: ['scenario'] },
      then: {
        allOf: scenarios.map(([name, { parameters }]) => ({
          if: { properties: { scenario: { const: name } } },
          then: { properties: { parameters: convert(parameters) } },
        })),
      },
      else: {
        required: ['materials', 'blocks'],
        properties: { materials: { additionalProperties: { required: convert(materialSchema).required } } },
      },
    },
    study: ofFile(
      'study',
      studySchema.extend({ preset, fit: z.array(studyCase).min(1), heldOut: z.array(studyCase).optional() }),
    ),
    records: ofFile('records', recordsSchema),
    settings: ofFile('settings', settingsSchema.extend({ preset }).strict()),
  };
}

function ofFile(kind: string, schema: z.ZodObject): JsonSchema {
  const stamp = { $schema: z.string().optional(), kind: z.literal(kind).optional(), format: z.literal(1).optional() };
  const $schema = 'http://json-schema.org/draft-07/schema#';
  return { $schema, title: `dryjoint ${kind}`, ...convert(schema.extend(stamp)) };
}

/** Draft 7 is the latest that every editor reads. They show a key's description, and know nothing of `unit`. */
function convert(schema: z.ZodType): JsonSchema {
  const { $schema, ...converted } = z.toJSONSchema(schema, { target: 'draft-7', io: 'input', unrepresentable: 'any' });
  return JSON.parse(JSON.stringify(converted), (_, value) => {
    if (typeof value?.unit !== 'string') return value;
    const { unit, description, ...rest } = value;
    return { ...rest, description: description ? `${description} (${unit})` : unit };
  });
}
