import type { Experiment } from '../model/experiment.js';
import type { Result } from '../model/result.js';
import { byRun } from './by-run.js';
import { formatLength, formatNumber, withUnit } from './numbers.js';
import { codeBlock, details, engineLabel, html, table, type Content, type Html } from './page.js';
import type { ChartedRun } from './run-charts.js';

const SETTING_UNITS: Record<string, string> = { step: 's', margin: 'm' };

/** Under the paths that set them. */
function settingRows(settings: object, prefix: string): [string, Content][] {
  return Object.entries(settings).flatMap(([key, value]): [string, Content][] =>
    typeof value === 'object' && value !== null
      ? settingRows(value, `${prefix}${key}.`)
      : [
          [
            prefix + key,
            withUnit(
              String(typeof value === 'number' ? Number(value.toPrecision(6)) : value),
              prefix === 'solver.' ? SETTING_UNITS[key] : '',
            ),
          ],
        ],
  );
}

function materialsTable({ materials, friction, gravity }: Experiment): Html {
  const pairs = friction.map(({ between, value }) => ` Friction of ${between.join(' on ')}: ${value}.`);
  return table({
    columns: ['Material', 'Density (kg/m³)', 'Friction', 'Restitution', 'Damping (1/s)'],
    rows: Object.entries(materials).map(([name, m]) => [name, m.density, m.friction, m.restitution, m.damping]),
    caption: [`Gravity is ${gravity} m/s².`, pairs],
  });
}

/** The command, the settings, and each whole result as a file inside the page, which `dryjoint run` can repeat. */
export function howToRepeat(runs: readonly ChartedRun[], command: string): Html {
  const downloads = runs.map(({ label, result }) => {
    const file =
      runs.length === 1 ? 'result.json' : `result-${label.replace(/[^\w.]+/g, '-').replace(/^-|-$/g, '')}.json`;
    const data = Buffer.from(JSON.stringify(result)).toString('base64');
    return html` <a download="${file}" href="data:application/json;base64,${data}">${file}</a>`;
  });
  const runRows = ({ engine, solver, adjustments, cost }: Result): [string, Content][] => [
    ['Engine', `${engine.name} ${engine.version}`],
    ['Build', engine.build],
    ...settingRows(solver, 'solver.').filter(([name]) => name.split('.').length === 2),
    ['Skin added to the shapes', formatLength(adjustments.skin)],
    ['Trimmed from their rims', formatLength(adjustments.trim)],
    ['Steps', cost.steps],
    ['Processor time', withUnit(formatNumber(cost.cpuSeconds, 3), 's')],
    ['Elapsed time', withUnit(formatNumber(cost.wallSeconds, 3), 's')],
  ];
  const ownSettings = runs.map(({ label, result: { engine, solver } }) => {
    const own = settingRows(solver, 'solver.').filter(([name]) => name.split('.').length > 2);
    return html`<p>${engineLabel(engine.name, label)}</p>
      ${codeBlock(own.map((row) => row.join('=')).join('  '))}`;
  });
  return html`${codeBlock(command)}
    <p>
      This page holds each result, with its blocks, loading and settings:${downloads}. Save one, and
      <code>dryjoint run FILE</code> repeats its run without any other file.
    </p>
    ${byRun(runs, 'Run', runRows)} ${details('Each engine’s own settings', ownSettings)}
    ${materialsTable(runs[0].result.experiment)}`;
}
