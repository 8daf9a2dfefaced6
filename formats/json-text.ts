/** Indented JSON in which a list of numbers takes one line, so that a record's samples do not bury the rest. */
export function jsonText(value: unknown): string {
  // A line break inside a string is escaped, so only true lists can match.
  const text = JSON.stringify(value, null, 2).replace(/\[\n[-+.\de,\s]+\]/g, (list) => list.replace(/\s+/g, ''));
  return `${text}\n`;
}
