import * as z from 'zod';
import { byAxis, type Vec3 } from '../../geometry/vector.js';
import { MAX_BLOCKS } from '../../model/build-scene.js';
import { InputError } from '../../model/errors.js';

export const densityOf = (usual: number): z.ZodDefault<z.ZodNumber> =>
  z.number().positive().default(usual).meta({ unit: 'kg/m³' });

/** Drops the noise of the sums, so that an experiment file reads well. */
export const tidy = (point: Vec3): Vec3 => byAxis((axis) => Number(point[axis].toFixed(12)) + 0);

/** Refuses a structure of too many blocks before any is laid. */
export function checkBlockCount(count: number, parameters: string): void {
  if (count <= MAX_BLOCKS) return;
  const cause = `about ${Number(count.toPrecision(2))} blocks are more than the limit of ${MAX_BLOCKS}`;
  throw new InputError(parameters, cause, 'Use fewer and larger blocks.');
}
