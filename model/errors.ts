import { distance } from 'fastest-levenshtein';

/** A fault in what the user gave. Its message names the place, the cause and the way out. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** By name, because an error loses its class on the way out of a worker. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === 'InputError';
}

/** The way out of a misspelt name: the nearest known one, or else the list. */
export function suggest(word: string, known: readonly string[]): string {
  if (known.length === 0) return 'There are none to choose from.';
  const apart = (name: string): number => distance(word.toLowerCase(), name.toLowerCase());
  const nearest = known.reduce((best, name) => (apart(name) < apart(best) ? name : best));
  if (apart(nearest) <= Math.max(2, word.length / 3)) return `Did you mean "${nearest}"?`;
  return `Choose from: ${listSome(known, 24)}.`;
}

export function listSome(names: readonly string[], most = 5): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
