import type { Result } from '../model/result.js';
import { engineLabel, table, type Content, type Html } from './page.js';
import type { ChartedRun } from './run-charts.js';

/** A table with a column for each run, and a row for each name that any of them gives. */
export function byRun(
  runs: readonly ChartedRun[],
  heading: string,
  rowsOf: (result: Result) => [string, Content][],
): Html {
  const cells = runs.map(({ result }) => new Map(rowsOf(result)));
  const names = [...new Set(cells.flatMap((column) => [...column.keys()]))];
  const heads = runs.map(({ label, result }) => ({ label: engineLabel(result.engine.name, label), numeric: true }));
  return table({
    columns: [heading, ...heads],
    rows: names.map((name) => [name, ...cells.map((column) => column.get(name) ?? null)]),
  });
}
