import { SUITES } from '../validation/suites/index.js';
import {
  missTable,
  plainText,
  sickTable,
  suitesIn,
  suiteTable,
  summaryTable,
  verdictText,
} from '../validation/tables.js';
import type { TextTable } from '../validation/tables.js';
import type { Validation } from '../validation/validate.js';

function markdownTable({ header, rows }: TextTable): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replace(/[\\|<[`]/g, '\\$&').replace(/\s/g, ' ')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows.map((row) => row.map(plainText))].map(line).join('\n');
}

/** Every table of a validation, to paste into a paper or a manual. */
export function validationMarkdown(validation: Validation): string {
  const listed = (title: string, table: TextTable): string[] =>
    table.rows.length ? [`## ${title}`, markdownTable(table)] : [];
  const suites = suitesIn(validation).flatMap((suite) => [
    `## ${suite}`,
    `${SUITES[suite].summary}.`,
    SUITES[suite].tolerances.map((reason) => `- ${reason}`).join('\n'),
    markdownTable(suiteTable(validation, suite)),
  ]);
  const parts = [
    '# Validation',
    verdictText(validation),
    markdownTable(summaryTable(validation)),
    ...listed('Misses', missTable(validation)),
    ...listed('Sick runs', sickTable(validation)),
    ...suites,
  ];
  return `${parts.join('\n\n')}\n`;
}
