import * as z from 'zod';
import { parseDecimal } from '../formats/numbers.js';
import { quote } from '../formats/text.js';
import { InputError, suggest } from '../model/errors.js';

const file = z.string().min(1).optional();
const number = (rule: z.ZodNumber): z.ZodType<number> => z.preprocess((text) => parseDecimal(String(text)), rule);
const [positive, orZero] = [number(z.number().positive()), number(z.number().nonnegative())];
const count = number(z.int().nonnegative());
const flag = number(z.int().min(0).max(1));

/** The keys of the Chrono masonry simulator. Those without a default are left to our own rules unless they are given. */
export const bricksOptionsSchema = z.strictObject({
  springs: file.describe('a file of springs'),
  precomputed_contacts: file.describe('a file of contacts that replace collision detection'),
  motion_X: file.describe("a file of the fixed bricks' displacements, m"),
  motion_Y: file.describe('the same, upward'),
  motion_Z: file.describe('the same, along z'),
  motion_dt: positive.default(0.01).describe('the time between two displacements, above 0 s'),
  motion_amplifier: number(z.number()).default(1).describe('a factor on the displacements'),
  dt: positive.default(0.001).describe('the step that files are numbered by, above 0 s'),
  T_max: positive.default(30).describe('the end, above 0 s'),
  save_each: count.default(10).describe('the whole number of steps between result files; 0 for none'),
  snapshot_each: count.default(0).describe('the whole number of steps between pictures; 0 for none'),
  density: positive.default(1800).describe('above 0 kg/m³'),
  friction: number(z.number().min(0).max(1000)).default(0.4).describe('from 0 to 1000, for bricks without their own'),
  iterations: number(z.int().positive())
    .optional()
    .describe('the least whole number of passes over the contacts in a dt'),
  compliance: orZero.optional().describe('of a contact point, 0 m/N or more'),
  damping: orZero.optional().describe("a contact's damping over its stiffness, 0 s or more"),
  warmstart: flag.optional().describe('0 or 1'),
  SOR_solver: flag.optional().describe('0 or 1; no like'),
  penetrationrecovery: orZero.optional().describe('0 m/s or more; no like'),
  rolling_friction: orZero.optional().describe('0 m or more; no like'),
  spinning_friction: orZero.optional().describe('0 m or more; no like'),
  rolling_compliance: orZero.optional().describe('0 rad/N·m or more; no like'),
  spinning_compliance: orZero.optional().describe('0 rad/N·m or more; no like'),
});

export type BricksOptions = z.output<typeof bricksOptionsSchema>;
export type BricksKey = keyof BricksOptions;

/** From keys and values in turn. The last of a repeated key counts. */
export function parseBricksOptions(words: readonly string[]): BricksOptions {
  const { shape } = bricksOptionsSchema;
  const given: Record<string, string> = {};
  for (let i = 0; i < words.length; i += 2) {
    const [key, value] = [words[i], words[i + 1]];
    if (!Object.hasOwn(shape, key))
      throw new InputError('bricks', `no key is named ${quote(key)}`, suggest(key, Object.keys(shape)));
    const rule = shape[key as BricksKey];
    if (value === undefined || !rule.safeParse(value).success)
      throw new InputError(
        key,
        value === undefined ? 'its value is missing' : `${quote(value)} will not do`,
        `Give: ${rule.description}.`,
      );
    given[key] = value;
  }
  return bricksOptionsSchema.parse(given);
}
