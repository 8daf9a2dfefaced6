import type * as z from 'zod';
import type { ExperimentInput } from '../model/experiment.js';
import type { Measures, Result } from '../model/result.js';

export interface Scenario<Parameters extends z.ZodObject = z.ZodObject> {
  readonly summary: string;
  /** Strict, with each parameter's unit, meaning and default. */
  readonly parameters: Parameters;
  build(parameters: z.output<Parameters>): ExperimentInput;
  /** Names the outcome of a finished run, in the terms of the scenario's paper. */
  interpret?(result: Result, parameters: z.output<Parameters>): Partial<Measures>;
  /** For the top of a report, in whole sentences: what was built, and what the names of these outcomes mean. */
  explain?(parameters: z.output<Parameters>, outcomes: readonly Measures[]): string[];
}

export function defineScenario<Parameters extends z.ZodObject>(scenario: Scenario<Parameters>): Scenario<Parameters> {
  return scenario;
}
