import * as z from 'zod';
import { unknownName } from '../model/errors.js';
import type { SCENARIOS } from '../scenarios/index.js';

/** Which scenario an experiment was built from. */
export const scenarioUseSchema = z.object({
  name: z.string(),
  parameters: z.record(z.string(), z.unknown()).describe('with the defaults filled in'),
  ownLoading: z.boolean().default(true).describe("false once its loading is changed: the scenario's references lapse"),
});

export type ScenarioUse = z.output<typeof scenarioUseSchema>;

/** Loaded on first use: a run of a plain file needs none of them. */
export const loadScenarios = async (): Promise<typeof SCENARIOS> => (await import('../scenarios/index.js')).SCENARIOS;

export async function findScenario(name: string, place: string): Promise<(typeof SCENARIOS)[string]> {
  const scenarios = await loadScenarios();
  if (Object.hasOwn(scenarios, name)) return scenarios[name];
  throw unknownName(place, 'scenario', name, Object.keys(scenarios));
}
