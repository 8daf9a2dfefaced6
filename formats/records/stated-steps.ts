import { numbersIn } from '../numbers.js';
import type { Table } from '../table.js';
import { headerNumber } from './format.js';
import { rises } from './time-steps.js';

/** The count and the step that the titles state, or a first line that holds nothing else. */
export function withoutCountLine(table: Table): { table: Table; count?: number; step?: number } {
  const { titles, columns, lines } = table;
  const [first, second] = columns.map(({ values }) => values);
  const isCount = (value: number): boolean => Number.isInteger(value) && value >= 2;
  const isAboveTimes = columns.length === 2 && first[0] > first[1] && second[0] > 0 && rises(first.slice(1));
  const isAboveValues = columns.length === 2 && second.length === 1 && first.length > 2;
  if (isCount(first[0]) && (isAboveTimes || isAboveValues)) {
    const rest = columns.map((column) => ({ ...column, values: column.values.slice(1) }));
    const shorter = { ...table, columns: rest.filter(({ values }) => values.length), lines: lines.slice(1) };
    return { table: shorter, count: first[0], step: second[0] };
  }
  const bare = numbersIn(titles.at(-1) ?? '') ?? [];
  if (bare.length === 2 && isCount(bare[0])) return { table, count: bare[0], step: bare[1] };
  const number = (pattern: string): number | undefined => headerNumber(titles, pattern);
  const label = String.raw`\b(?:dt|delta[ _]?t|time[ _]?step|sampling[ _](?:interval|period))`;
  const milliseconds =
    number(String.raw`${label}\s*[=:]?\s*#\s*ms`) ?? number(String.raw`${label}\s*[([]ms[)\]]\s*[=:]?\s*#`);
  const rate = number(String.raw`\b(?:sampl\w+[ _](?:rate|freq\w*)|fs)\s*[=:]?\s*#\s*Hz`);
  const seconds = number(String.raw`${label}\s*(?:[([]s(?:ec)?[)\]])?\s*[=:]?\s*#\s*(?:s(?:ec\w*)?\b|[,;]\s|$)`);
  const count = number(String.raw`\b(?:npts|number of (?:points|samples))\s*[=:]\s*(\d+)(?![.,]?\d)`);
  return { table, count, step: milliseconds ? milliseconds / 1000 : (seconds ?? (rate && 1 / rate)) };
}
