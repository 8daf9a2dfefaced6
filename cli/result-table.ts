import { listSome } from '../model/errors.js';
import { errorText, referencesFor, ROWS, valueIn, valueText } from '../report/measure-rows.js';
import { withUnit } from '../report/numbers.js';
import type { StudyResult } from '../studies/request.js';
import type { Reference } from '../validation/comparison.js';
import type { CurveError } from '../validation/curve-errors.js';
import { warn } from './output.js';
import { formatDuration, formatNumber, formatTable } from './table.js';

interface Labelled {
  readonly label: string;
  readonly result: StudyResult;
}

/** A column for each run, with its error against the best reference, and then the references with their sources. */
export function resultTable(
  runs: readonly Labelled[],
  references: readonly Reference[] = [],
  curveErrors: readonly CurveError[] = [],
): string {
  const sources: string[] = [];
  const cite = ({ source, note }: Pick<Reference, 'source' | 'note'>): number => {
    const text = note ? `${source} (${note})` : source;
    return sources.indexOf(text) + 1 || sources.push(text);
  };
  const rows = ROWS.flatMap((row): string[][] => {
    const known = referencesFor(row, references);
    const values = runs.map(({ result }) => valueIn(row, result.measures[row.measure]));
    if (known.length === 0 && values.every((value) => value === undefined)) return [];
    const cells = values.map((value) => {
      const error = errorText(row, value, known[0]);
      return valueText(row, value) + (error && ` (${error})`);
    });
    const [best = '', ...others] = known.map(
      (each) => `${valueText(row, valueIn(row, each.value))}, ${each.kind} [${cite(each)}]`,
    );
    return [[row.label, ...cells, best], ...others.map((other) => ['', ...cells.map(() => ''), other])];
  });
  for (const curve of curveErrors) {
    const cells = curve.meanErrors.map((error) =>
      error === null ? 'no shared time' : withUnit(formatNumber(error, 3), curve.unit),
    );
    rows.push([`Mean error of ${curve.column}`, ...cells, `${curve.kind} curve [${cite(curve)}]`]);
  }
  const results = runs.map(({ result }) => result);
  rows.push(
    ['Health', ...results.map(({ health }) => (health.diverged ? 'DIVERGED' : health.ok ? 'ok' : 'CHECK FAILED'))],
    ['Run time', ...results.map(({ cost }) => formatDuration(cost.wallSeconds))],
  );
  const header = ['measure', ...runs.map(({ label }) => (sources.length > 0 ? `${label} (error)` : label))];
  const fallen = runs.flatMap(({ label, result: { measures } }) =>
    measures.fallen.length > 0 ? `Fallen on ${label}: ${listSome(measures.fallen)}.` : [],
  );
  const notes = [...sources.map((source, i) => `[${i + 1}] ${source}`), ...fallen];
  return [
    formatTable(sources.length > 0 ? [...header, 'reference'] : header, rows),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ].join('\n');
}

export function warnOfRun({ label, result: { health, preset, unhonoured = [] } }: Labelled): void {
  if (health.diverged) warn(`${label}: the run diverged and was stopped. The files hold what it had by then.`);
  for (const warning of health.warnings) warn(`${label}: ${warning}`);
  for (const setting of unhonoured) warn(`${label}: not honoured from the ${preset} preset: ${setting}`);
}
