import type * as z from 'zod';
import { InputError, type Fault } from '../model/errors.js';
import { describeIssue, type Wording } from './issue-wording.js';
import { valueAt, withValueAt, type KeyPath } from './key-path.js';

type Issue = z.core.$ZodIssue;

const MOST_FAULTS_SHOWN = 5;
const MOST_REPAIR_PASSES = 4;
const NUMERAL = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i;
const TRUTH = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

/**
 * Parses what a user wrote, or throws an `InputError` with the place, the cause and the way out.
 * `alsoKnown` gives keys to suggest beside an object's own: those that were taken out before it got here.
 */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  placeOf: (path: KeyPath) => string,
  alsoKnown?: ReadonlyMap<unknown, readonly string[]>,
): z.output<Schema> {
  // Only while it parses does zod show the schema at fault, and it keeps a single text for each issue.
  const wordings = new Map<string, Wording>();
  const describe = (issue: z.core.$ZodRawIssue): string | undefined => {
    const wording = describeIssue(issue, alsoKnown);
    if (wording) wordings.set(wording.join('. '), wording);
    return wording?.join('. ');
  };
  for (let pass = 1; ; pass++) {
    const parsed = schema.safeParse(data, { error: describe });
    if (parsed.success) return parsed.data;
    const issues = parsed.error.issues.flatMap(likeliestBranch);
    const before = data;
    for (const issue of issues) {
      const repair = plainMeaning(issue, valueAt(before, pathOf(issue)));
      if (repair) data = withValueAt(data, pathOf(issue), repair.value);
    }
    if (data === before || pass > MOST_REPAIR_PASSES) throw errorOf(issues, wordings, placeOf);
  }
}

const pathOf = (issue: Issue): KeyPath => issue.path as KeyPath;

/** Of a union's faults, those of the one choice whose outer form the value has. */
function likeliestBranch(issue: Issue): Issue[] {
  if (issue.code === 'invalid_key') return [{ ...issue.issues[0], path: issue.path }];
  if (issue.code !== 'invalid_union') return [issue];
  const isOtherForm = ({ code, path }: Issue): boolean => path.length === 0 && /^invalid_(type|value)$/.test(code);
  const near = issue.errors.filter((branch) => !branch.some(isOtherForm));
  if (near.length === 0) return [issue];
  const nearest = near.reduce((best, branch) => (branch.length < best.length ? branch : best));
  return nearest.flatMap((inner) => likeliestBranch({ ...inner, path: [...issue.path, ...inner.path] }));
}

/** Spellings with only one meaning: `"0.5"`, `yes`, `name: 12`, `track: pier`, `s1` for `S1`, a key left empty. */
function plainMeaning(issue: Issue, value: unknown): { value: unknown } | undefined {
  if (value === null && typeof issue.path.at(-1) === 'string') return { value: undefined };
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const word = String(value).trim().toLowerCase();
  const among = (choices: readonly unknown[] = []): { value: unknown } | undefined =>
    choices.filter((choice) => String(choice).toLowerCase() === word).map((choice) => ({ value: choice }))[0];
  if (issue.code === 'invalid_value') return among(issue.values);
  if (issue.code === 'invalid_union') {
    const repairs = issue.errors.flat().map((inner) => plainMeaning(inner, value));
    return repairs.find(Boolean) ?? among((issue as { options?: unknown[] }).options);
  }
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.expected === 'string') return { value: String(value) };
  if (issue.expected === 'number' && NUMERAL.test(word)) return { value: Number(word) };
  if (issue.expected === 'boolean' && TRUTH.has(word)) return { value: TRUTH.get(word) };
  return issue.expected === 'array' && typeof value === 'string' ? { value: [value] } : undefined;
}

function errorOf(issues: Issue[], wordings: Map<string, Wording>, placeOf: (path: KeyPath) => string): InputError {
  // A misspelt key also makes the right one missing, which is not worth a second message.
  const unknownKeys = issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys' ? { ...issue, path: [...issue.path, issue.keys[0]] } : [],
  );
  // Of several limits that one value breaks, the last is the tightest.
  const byPath = new Map((unknownKeys.length > 0 ? unknownKeys : issues).map((issue) => [issue.path.join('.'), issue]));
  const faults = [...byPath.values()].slice(0, MOST_FAULTS_SHOWN).map((issue): Fault => {
    const ownRemedy = (issue.code === 'custom' && issue.params?.remedy) || 'Change it.';
    const [cause, remedy] = wordings.get(issue.message) ?? [issue.message, ownRemedy];
    return { place: placeOf(pathOf(issue)), cause, remedy };
  });
  const more = byPath.size - faults.length;
  if (more > 0) faults.push({ place: placeOf([]), cause: `it has ${more} more`, remedy: 'Mend those above first.' });
  const [first, ...others] = new Map(faults.map((fault) => [JSON.stringify(fault), fault])).values();
  return new InputError(first.place, first.cause, first.remedy, others);
}

/** The words of a schema's own rule: `.refine(test, rule(cause, remedy))`. */
export const rule = (cause: string, remedy: string): z.core.$ZodCustomParams => ({ error: cause, params: { remedy } });
