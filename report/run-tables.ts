import type { Experiment } from '../model/experiment.js';
import type { HealthCheck, Result } from '../model/result.js';
import { html, type Content, type Html } from './html.js';
import { formatLength, formatNumber, formatStiffness, significant, withUnit } from './numbers.js';
import { badge, codeBlock, details, engineLabel, numeric, table } from './page.js';
import type { ReportedRun } from './reported-run.js';

type Entry = [name: string, value: Content];

/** A table with a column for each run, and a row for each name that any of them gives. */
function byRun(runs: readonly ReportedRun[], heading: string, rowsOf: (result: Result) => Entry[]): Html {
  const cells = runs.map(({ result }) => new Map(rowsOf(result)));
  const names = [...new Set(cells.flatMap((column) => [...column.keys()]))];
  const heads = runs.map(({ label, result }) => engineLabel(result.engine.name, label));
  const rows = names.map((name) => [name, ...cells.map((column) => column.get(name) ?? null)]);
  return table({ columns: [heading, ...numeric(...heads)], rows });
}

const CHECK_NAMES: Record<HealthCheck['name'], string> = {
  drift: 'Drift at rest',
  creep: 'Creep',
  penetration: 'Overlap, of a block’s thickness',
  energy: 'Energy gained',
  reaction: 'Ground reaction against weight',
  ground: 'Lost through the ground or off it',
  undecided: 'Half the range of the collapse angle',
  slip: 'Slip of a whole bond',
  inertia: 'Kinetic energy over the work of a push',
  rounding: 'Rounding in the force of a push',
  lag: 'Lag of a drive, of its travel',
  unfinished: 'Energy at the end, of that needed to fall',
  coarse: 'Substep over the draft preset’s, in a fall at rest',
};

/** An engine's own check goes by its name. */
const labelOf = (name: string): string => CHECK_NAMES[name] ?? name;

/** A check without a unit is a share. */
function checkText(value: number, unit: string): string {
  if (unit === 'm' || unit === 'm/s') return formatLength(value) + unit.slice(1);
  return unit ? withUnit(formatNumber(value), unit) : withUnit(formatNumber(Number((100 * value).toFixed(3)), 2), '%');
}

export function healthTable(runs: readonly ReportedRun[]): Content {
  const checks = runs.flatMap(({ result }) => result.health.checks);
  const measured = new Set(checks.flatMap(({ name, value }) => (value === null ? [] : name)));
  const gaps = runs.map(({ result }) =>
    result.health.checks.flatMap(({ name, value }) => (value === null ? labelOf(name).toLowerCase() : [])).join('; '),
  );
  const areAlike = new Set(gaps).size === 1;
  const notes = (areAlike ? gaps.slice(0, 1) : gaps).map((names, i) => {
    const subject = !areAlike ? `The run on ${runs[i].label}` : runs.length > 1 ? 'These runs' : 'This run';
    return names && html`<p><small>${subject} gave no chance to measure: ${names}.</small></p>`;
  });
  const rowOf = ({ name, value, limit, unit }: HealthCheck): Entry => {
    if (value === null) return [labelOf(name), null];
    const limitText = html`<br /><small>limit ${checkText(limit, unit)}</small>`;
    return [labelOf(name), [value > limit && [badge('warning', 'over'), ' '], checkText(value, unit), limitText]];
  };
  const rowsOf = ({ health }: Result): Entry[] => health.checks.filter(({ name }) => measured.has(name)).map(rowOf);
  return checks.length > 0 && [byRun(runs, 'Check', rowsOf), notes];
}

const SETTING_UNITS: Record<string, string> = { 'solver.step': 's', 'solver.margin': 'm' };

/** Under the paths that set them. */
function settingRows(value: unknown, path = 'solver'): Entry[] {
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([key, inner]) => settingRows(inner, `${path}.${key}`));
  return [[path, withUnit(String(typeof value === 'number' ? significant(value, 6) : value), SETTING_UNITS[path])]];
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
export function howToRepeat(runs: readonly ReportedRun[], command: string): Html {
  const downloads = runs.map(({ label, result }) => {
    const file =
      runs.length === 1 ? 'result.json' : `result-${label.replace(/[^\w.]+/g, '-').replace(/^-|-$/g, '')}.json`;
    const data = Buffer.from(JSON.stringify(result)).toString('base64');
    return html` <a download="${file}" href="data:application/json;base64,${data}">${file}</a>`;
  });
  const runRows = ({ engine, solver, adjustments, jointStiffness, cost }: Result): Entry[] => [
    ['Engine', `${engine.name} ${engine.version}`],
    ['Build', engine.build],
    ...settingRows(solver).filter(([name]) => name.split('.').length === 2),
    ['Skin added to the shapes', formatLength(adjustments.skin)],
    ['Trimmed from their rims', formatLength(adjustments.trim)],
    ['Joint stiffness at rest', jointStiffness ? formatStiffness(jointStiffness) : undefined],
    ['Steps', cost.steps],
    ['Skipped at rest', cost.restingSteps],
    ['Processor time', withUnit(formatNumber(cost.cpuSeconds, 3), 's')],
    ['Elapsed time', withUnit(formatNumber(cost.wallSeconds, 3), 's')],
  ];
  const ownSettings = runs.map(({ label, result: { engine, solver } }) => {
    const own = settingRows(solver).filter(([name]) => name.split('.').length > 2);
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
