import * as z from 'zod';
import { commonSettings } from '../adapters/settings.js';
import { materialSchema } from '../model/block.js';
import { loadingSchema } from '../model/loading.js';
import type { RunRequest } from './request.js';
import { findScenario } from './scenario.js';

/** One key of a schema, for people. */
export interface KeyDescription {
  readonly name: string;
  /** Its choices, or its type and range. */
  readonly takes: string;
  readonly unit?: string;
  readonly default?: unknown;
  readonly description?: string;
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

const TYPES: Record<string, string> = {
  integer: 'whole number',
  boolean: 'true, false',
  string: 'text',
  array: 'list',
};

export function describeKeys(schema: z.ZodObject): KeyDescription[] {
  const { properties = {} } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return Object.entries(properties as Record<string, JsonSchema>).map(([name, key]) => ({
    name,
    takes: valuesOf(key),
    unit: key.unit as string | undefined,
    default: key.default,
    description: key.description,
  }));
}

function valuesOf(key: JsonSchema): string {
  if (key.anyOf) return key.anyOf.map(valuesOf).join(', or ');
  if (key.enum || key.const !== undefined) return (key.enum ?? [key.const]).join(', ');
  const limits = { '>': key.exclusiveMinimum, '≥': key.minimum, '<': key.exclusiveMaximum, '≤': key.maximum };
  const range = Object.entries(limits)
    .filter(([, limit]) => typeof limit === 'number' && Math.abs(limit) < Number.MAX_SAFE_INTEGER)
    .map(([sign, limit]) => ` ${sign} ${limit}`);
  return (TYPES[String(key.type)] ?? key.type ?? 'any') + range.join(',');
}

/** The unit of each path that is a scenario's parameter, a common setting, or a key of a material or the loading. */
export async function unitsOfPaths(
  grid: readonly { readonly path: string }[],
  { scenario, experiment }: RunRequest,
): Promise<Map<string, string | undefined>> {
  const parameters = scenario && (await findScenario(scenario.name, 'scenario')).parameters;
  const loading = loadingSchema.options.find(({ shape }) => shape.kind.value === experiment.loading.kind);
  const schemas = new Map(Object.entries({ solver: commonSettings, materials: materialSchema, loading }));
  return new Map(
    grid.map(({ path }) => {
      const keys = path.split('.');
      const schema = keys.length === 1 ? parameters : schemas.get(keys[0]);
      return [path, schema && describeKeys(schema).find(({ name }) => name === keys.at(-1))?.unit];
    }),
  );
}
