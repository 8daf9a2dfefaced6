import type { Experiment } from '../model/experiment.js';
import type { Loading, Signal } from '../model/loading.js';
import type { HealthCheck, Result } from '../model/result.js';
import { formatLength, formatNumber, withUnit } from './numbers.js';
import { badge, codeBlock, details, engineLabel, html, table, type Content, type Html } from './page.js';
import type { ChartedRun } from './run-charts.js';

const CHECK_NAMES: Record<HealthCheck['name'], string> = {
  drift: 'Drift at rest',
  creep: 'Creep',
  penetration: 'Penetration',
  energy: 'Energy gained',
  reaction: 'Ground reaction against weight',
  ground: 'Reach of the ground',
  undecided: 'Undecided holds',
};
const SETTING_UNITS: Record<string, string> = { step: 's', margin: 'm' };

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** The experiment in one line. */
export function summaryOf({ experiment, freeBlocks }: Result): string {
  const held = experiment.blocks.length - freeBlocks;
  const blocks = held
    ? `${counted(freeBlocks, 'free block')} and ${held} fixed or driven`
    : counted(freeBlocks, 'block');
  return `${blocks}, ${loadingText(experiment.loading)}`;
}

function loadingText(loading: Loading): string {
  if (loading.kind === 'rest') return `on still ground for ${formatNumber(loading.duration)} s`;
  if (loading.kind === 'push') return `pushed for ${formatNumber(loading.duration)} s`;
  if (loading.kind === 'tilt') {
    const toward = ['+x', '+y', '−x', '−y'][(((loading.azimuth % 360) + 360) % 360) / 90];
    return `tilted toward ${toward ?? `azimuth ${formatNumber(loading.azimuth)}°`}${loading.ramp ? ' on a ramp' : ''}`;
  }
  const signals = (['x', 'y', 'z'] as const).flatMap((axis) =>
    loading[axis] ? `along ${axis} by ${signalText(loading[axis])}` : [],
  );
  return `shaken ${signals.join(', ')}`;
}

function signalText({ sine, samples }: Signal): string {
  if (!sine) return samples?.source ?? 'a record';
  const amplitude =
    sine.displacement === undefined ? `${formatNumber(sine.acceleration)} m/s²` : formatLength(sine.displacement);
  return `a sine of ${amplitude} at ${formatNumber(sine.frequency)} Hz`;
}

function byRun(runs: readonly ChartedRun[], heading: string, rowsOf: (result: Result) => [string, Content][]): Html {
  const cells = runs.map(({ result }) => new Map(rowsOf(result)));
  const names = [...new Set(cells.flatMap((column) => [...column.keys()]))];
  const heads = runs.map(({ label, result }) => ({ label: engineLabel(result.engine.name, label), numeric: true }));
  return table({
    columns: [heading, ...heads],
    rows: names.map((name) => [name, ...cells.map((column) => column.get(name) ?? null)]),
  });
}

export function healthTable(runs: readonly ChartedRun[]): Content {
  if (runs.every(({ result }) => result.health.checks.length === 0)) return false;
  return byRun(runs, 'Check', ({ health }) =>
    health.checks.map(({ name, value, limit, unit }) => {
      const text = (number: number): string =>
        unit === 'm' ? formatLength(number) : withUnit(formatNumber(number, 2), unit);
      const cell =
        value === null
          ? html`<small>not measured</small>`
          : html`${value > limit && badge('warning', 'over')} ${text(value)}<br /><small>limit ${text(limit)}</small>`;
      return [CHECK_NAMES[name] ?? name, cell];
    }),
  );
}

/** Settings are shown in full, as they would be typed. */
function settingRows(settings: object, prefix: string): [string, Content][] {
  return Object.entries(settings).flatMap(([key, value]): [string, Content][] =>
    typeof value === 'object' && value !== null
      ? settingRows(value, `${prefix}${key}.`)
      : [[prefix + key, withUnit(String(value), prefix === 'solver.' ? SETTING_UNITS[key] : '')]],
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
    ['Steps', cost.steps.toLocaleString('en')],
    ['Processor time', withUnit(formatNumber(cost.cpuSeconds, 3), 's')],
    ['Elapsed time', withUnit(formatNumber(cost.wallSeconds, 3), 's')],
  ];
  const ownRows = ({ solver }: Result): [string, Content][] =>
    settingRows(solver, 'solver.').filter(([name]) => name.split('.').length > 2);
  return html`${codeBlock(command)}
    <p>
      This page holds each result, with its blocks, loading and settings:${downloads}. Save one, and
      <code>dryjoint run FILE</code> repeats its run without any other file.
    </p>
    ${byRun(runs, 'Run', runRows)} ${details('Each engine’s own settings', byRun(runs, 'Setting', ownRows))}
    ${materialsTable(runs[0].result.experiment)}`;
}
