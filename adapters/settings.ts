import * as z from 'zod';
import { metresOrZero, seconds } from '../model/quantities.js';
import type { SolverSettings } from '../model/result.js';
import { placesOf, type PlaceScale, type SceneScale } from '../model/scene-scale.js';
import type { SolverOverrides } from './engine.js';

/** The settings that act on every engine. */
export const commonSettings = z.strictObject({
  step: seconds.min(1e-8).max(1).describe('the time between two updates of the loading'),
  substeps: z.int().min(1).max(100_000).describe("the solver's own steps to a step"),
  iterations: z.int().min(1).max(100_000).describe('passes over the contacts in a substep'),
  erp: z.number().min(0).max(1).describe('the share of an overlap that a substep takes out'),
  margin: metresOrZero.max(1).describe("the collision margin, which leaves a block's outer size alone"),
});

export function overlay<Settings extends SolverSettings>(
  base: Settings,
  overrides: SolverOverrides,
  engine: string,
): Settings {
  const common = Object.keys(commonSettings.shape).map((key) => [key, overrides[key] ?? base[key]]);
  const own = { ...(base[engine] as object), ...(overrides[engine] as object | undefined) };
  return { ...Object.fromEntries(common), [engine]: own };
}

/** Rounds a derived setting to three digits, so that it reads well and can be typed again. */
export const tidy = (value: number): number => Number(value.toPrecision(3));

/** What the hardest place in a scene asks for, where less is safer. */
export const leastOver = (scale: SceneScale, demand: (place: SceneScale & PlaceScale) => number): number =>
  placesOf(scale).reduce((least, place) => Math.min(least, demand(place)), Infinity);

const FEW_BLOCKS = 8;

/**
 * How much of the fine step that times an impact a scene gets, from 0 to 1. A slow loading needs none of it. In a crowd
 * of blocks no single impact decides, so the share falls in a way that keeps the cost the same.
 */
export const impactShare = ({ dynamic, freeBlocks }: SceneScale): number =>
  dynamic ? Math.min(1, FEW_BLOCKS / freeBlocks) : 0;

/** Blocks in level courses that brace each other. Columns, arches and vaults have less to spare, and need stiffer contacts. */
export const isWall = ({ interlocked, vaulted }: SceneScale): boolean => interlocked && !vaulted;
