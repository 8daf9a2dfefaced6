import type { Recording } from '../model/recording.js';
import type { Disagreement, Reference, ReferenceCurve } from '../validation/comparison.js';
import { answer, measuresTable } from './answer.js';
import { lineChart } from './line-chart.js';
import { figure, figures, page, section } from './page.js';
import { healthTable, howToRepeat, summaryOf } from './repeat.js';
import { runCharts, type ChartedRun } from './run-charts.js';

export interface ReportedRun extends ChartedRun {
  /** Without one, the run has no replay. */
  readonly recording?: Recording;
}

export interface RunReport {
  readonly title: string;
  /** One or more runs of one experiment. */
  readonly runs: readonly ReportedRun[];
  readonly references: readonly Reference[];
  readonly curves: readonly ReferenceCurve[];
  readonly disagreements: readonly Disagreement[];
  /** As the user typed it. */
  readonly command: string;
}

/** The text of `report.html`: one file that needs no other. */
export async function runReport({
  title,
  runs,
  references,
  curves,
  disagreements,
  command,
}: RunReport): Promise<string> {
  const charts = runCharts(runs, references, curves);
  const health = healthTable(runs);
  return page({
    title,
    subtitle: summaryOf(runs[0].result),
    body: [
      answer(runs, references, disagreements),
      section('Curves', figures(charts.map((chart) => figure(lineChart(chart))))),
      section('All measures', measuresTable(runs, references)),
      health && section('Health checks', health),
      section('To repeat this run', howToRepeat(runs, command)),
    ],
  });
}
