import * as z from 'zod';
import type { SolverSettings } from '../model/result.js';
import type { SceneScale } from '../model/scene-scale.js';
import { POSITION, ROTATION, SPIN, STATE_STRIDE, VELOCITY } from '../model/state.js';
import type { Engine, EnginePreset, Feature } from './engine.js';
import { overlay } from './settings.js';

/** One of an engine's own settings, in the words of JSON Schema. */
export type SettingDefinition = { readonly description: string; readonly unit?: string } & (
  | { readonly type: 'number' | 'integer'; readonly minimum?: number; readonly maximum?: number }
  | { readonly type: 'boolean' }
  | { readonly enum: readonly string[] }
);

export interface EngineDefinition<Settings extends SolverSettings = SolverSettings> extends Pick<
  Engine<Settings>,
  'name' | 'version' | 'lacks' | 'createWorld'
> {
  readonly features?: readonly Feature[];
  /** Its own settings. They stand under its name, as in `solver.NAME.key`. */
  readonly settings?: Readonly<Record<string, SettingDefinition>>;
  /** A value for each shared setting, and under its name for each of its own. The user's are laid over these. */
  presetSettings(preset: EnginePreset, scale: SceneScale): Settings;
}

/** Makes an `Engine` from plain data, so that an adapter needs no schema library and need not merge settings. */
export function defineEngine<Settings extends SolverSettings>(
  definition: EngineDefinition<Settings>,
): Engine<Settings> {
  const { name, version, lacks, features = [], settings = {} } = definition;
  const schemas = Object.entries(settings).map(([key, setting]) => [key, schemaOf(setting)]);
  return {
    name,
    version,
    lacks,
    features: new Set(features),
    settings: z.strictObject(Object.fromEntries(schemas)),
    resolveSettings: (preset, scale, overrides) => overlay(definition.presetSettings(preset, scale), overrides, name),
    createWorld: (scene, resolved) => definition.createWorld(scene, resolved),
  };
}

function schemaOf({ unit, description, ...values }: SettingDefinition): z.ZodType {
  return z.fromJSONSchema(values as z.core.JSONSchema.JSONSchema).meta({ unit, description });
}

/** Where `World.readState` writes: body `id` starts at `stride * id`. A rotation is x, y, z, w; a spin is in rad/s. */
export const STATE_LAYOUT = Object.freeze({
  stride: STATE_STRIDE,
  position: POSITION,
  rotation: ROTATION,
  velocity: VELOCITY,
  spin: SPIN,
});
