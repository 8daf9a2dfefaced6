import type * as z from 'zod';
import { listSome, suggest } from '../model/errors.js';
import { isMapping, valueAt } from './key-path.js';
import { counted } from './numbers.js';

type RawIssue = z.core.$ZodRawIssue;
export type Wording = readonly [cause: string, remedy: string];

const FORMS: Record<string, string> = {
  number: 'a number',
  int: 'a whole number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list in [ ]',
  tuple: 'a list in [ ]',
  object: 'keys with values, as { key: value }',
  record: 'keys with values, as { key: value }',
};

/** The cause and the way out of one fault that a schema found. Undefined leaves the schema's own words. */
export function describeIssue(
  issue: RawIssue,
  alsoKnown?: ReadonlyMap<unknown, readonly string[]>,
): Wording | undefined {
  const { input } = issue;
  switch (issue.code) {
    case 'unrecognized_keys': {
      const known = [...Object.keys((issue.inst as z.ZodObject).shape), ...(alsoKnown?.get(issue.inst) ?? [])];
      return ['unknown key', keyRemedy(issue.keys[0], known)];
    }
    case 'invalid_type': {
      const form = FORMS[issue.expected] ?? issue.expected;
      if (input === undefined) return ['missing', `Give ${form}${unitOf(issue)}.`];
      return [`expected ${form}, but found ${shown(input)}`, typeRemedy(issue, form)];
    }
    case 'invalid_value':
      return notAmong(input, issue.values);
    case 'invalid_union':
      return describeUnion(issue);
    case 'too_small':
      return outOfRange(issue, issue.inclusive === false ? 'more than' : 'at least', issue.minimum);
    case 'too_big':
      return outOfRange(issue, issue.inclusive === false ? 'less than' : 'at most', issue.maximum);

    default:
      return undefined;
  }
}

function keyRemedy(key: string, known: string[]): string {
  if (/^\d+$/.test(key)) return 'If a decimal comma split a number here, write it with a point.';
  return /^\w+:\S/.test(key) ? 'Put a space after the colon.' : suggest(key, known);
}

function typeRemedy(issue: RawIssue, form: string): string {
  const text = typeof issue.input === 'string' && issue.expected === 'number' ? issue.input : '';
  if (/^-?[\d.]+,\d+/.test(text)) return 'Write it with a decimal point, and no comma.';
  if (/^-?[\d.]+\s*[a-z°%]/i.test(text)) return `Give the bare number${unitOf(issue) || ', in SI units'}.`;
  const keys = Object.keys((issue.inst as Partial<z.ZodObject> | undefined)?.shape ?? {});
  if (keys.length > 0) return `Its keys are: ${listSome(keys, 24)}.`;
  return `Give ${issue.expected === 'number' ? 'a finite number' : form}${unitOf(issue)}.`;
}

function describeUnion(issue: RawIssue & { code: 'invalid_union' }): Wording {
  if (issue.discriminator) {
    const choices = (issue.inst as z.ZodType)._zod.propValues?.[issue.discriminator as string] ?? [];
    return notAmong(valueAt(issue.input, [issue.discriminator as string]), [...choices]);
  }
  const faults = issue.errors.flat();
  const values = faults.flatMap((fault) => (fault.code === 'invalid_value' ? fault.values : []));
  const forms = faults.flatMap((fault) => (fault.code === 'invalid_type' ? (FORMS[fault.expected] ?? []) : []));
  if (forms.length === 0) return notAmong(issue.input, values);
  const fault = issue.input === undefined ? 'missing' : `${shown(issue.input)} does not fit here`;
  return [fault, `Give ${[...new Set([...values, ...forms])].join(', or ')}.`];
}

function notAmong(value: unknown, choices: readonly unknown[]): Wording {
  const names = choices.map(String);
  const list = `Choose from: ${names.join(', ')}.`;
  if (value === undefined) return ['missing', list];
  // Any short name is near every other, so a guess would mislead.
  const canGuess = typeof value === 'string' && value.length > 3;
  return [`${shown(value)} is not known`, canGuess ? suggest(value, names) : list];
}

function outOfRange(issue: RawIssue, bound: string, limit: number | bigint): Wording {
  const { input, inst } = issue;
  if (input === '') return ['it is empty', 'Give some text, or leave the key out.'];
  if (typeof input === 'string')
    return [`it is too ${issue.code === 'too_big' ? 'long' : 'short'}`, `Give ${bound} ${limit} characters.`];
  if (!Array.isArray(input)) return [`${shown(input)} is out of range`, `Give ${bound} ${limit}.`];
  const isExact = issue.exact || (inst as z.ZodType | undefined)?._zod.def.type === 'tuple';
  const commas = isExact && issue.code === 'too_big' ? ' Write decimals with a point.' : '';
  return [`it has ${counted(input.length, 'item')}`, `Give ${isExact ? 'exactly' : bound} ${limit}.${commas}`];
}

function unitOf({ inst }: RawIssue): string {
  const unit = (inst as Partial<z.ZodType> | undefined)?.meta?.()?.unit;
  return unit ? `, in ${unit}` : '';
}

function shown(value: unknown): string {
  if (value === null) return 'nothing';
  if (Array.isArray(value)) return 'a list';
  if (isMapping(value)) return 'keys with values';
  return typeof value === 'string' ? JSON.stringify(value.replace(/(?<=^.{60}).+/s, '…')) : String(value);
}
