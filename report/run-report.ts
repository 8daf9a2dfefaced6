import type { Recording } from '../model/recording.js';
import type { Disagreement, Reference, ReferenceCurve } from '../validation/comparison.js';
import { answer, measuresTable } from './answer.js';
import { findVoidField } from './debris/find-field.js';
import { debrisSection } from './debris/markup.js';
import { healthTable } from './health-table.js';
import { lineChart } from './line-chart.js';
import { listingTables, type Listing } from './listings.js';
import { engineLabel, html, page, section, trusted, type Content } from './page.js';
import { howToRepeat } from './repeat.js';
import { replayScripts, replaySection } from './replay/markup.js';
import { RUN_STYLE } from './replay/style.js';
import { runCharts, strokeOf, type ChartedRun } from './run-charts.js';
import { breakListings, mechanismListings } from './run-listings.js';
import { buildStage } from './stage/build-stage.js';
import { summaryOf } from './summary.js';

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

const MOST_ROWS = 15;

function listingSection(
  title: string,
  id: string,
  runs: readonly ReportedRun[],
  listingsOf: (run: ReportedRun, most: number) => Listing[],
): Content {
  const parts = runs.flatMap((run): Content[] => {
    const listings = listingsOf(run, MOST_ROWS);
    if (listings.length === 0) return [];
    return [
      runs.length > 1 && html`<h3>${engineLabel(run.result.engine.name, run.label)}</h3>`,
      listingTables(listings),
    ];
  });
  return parts.length > 0 && section(title, html`<div id="${id}">${parts}</div>`);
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
  const withVoids = runs.map((run) => {
    const last = run.recording?.poses.at(-1);
    return { ...run, voidField: last && findVoidField(run.result, last) };
  });
  const recorded = withVoids.flatMap(({ label, result: { measures }, recording, voidField }, i) =>
    recording?.times.length ? { label, ...strokeOf(runs, i), recording, measures, voidField } : [],
  );
  const stage = recorded.length > 0 && buildStage(runs[0].result.experiment);
  // The replay is compressed on another thread while the rest is written.
  const scripts = stage && replayScripts(stage, recorded, charts);
  const drawn = charts.map(
    (chart) => html`<figure class="${chart.wide && stage && 'wide'}">${trusted(lineChart(chart))}</figure>`,
  );
  const health = healthTable(runs);
  return page({
    title,
    subtitle: summaryOf(runs[0].result),
    style: RUN_STYLE,
    body: [
      answer(runs, references, disagreements),
      stage && replaySection(stage, recorded),
      listingSection('The collapse', 'mechanism', runs, mechanismListings),
      charts.length > 0 && section('Curves', html`<div id="curves" class="figures">${drawn}</div>`),
      listingSection('Bonds and breaks', 'bonds', runs, breakListings),
      debrisSection(withVoids, stage),
      section('All measures', measuresTable(runs, references)),
      health && section('Health checks', health),
      section('To repeat this run', howToRepeat(runs, command)),
      await scripts,
    ],
  });
}
