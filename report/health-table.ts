import type { HealthCheck } from '../model/result.js';
import { byRun } from './by-run.js';
import { formatLength, formatNumber, withUnit } from './numbers.js';
import { badge, html, type Content } from './page.js';
import type { ChartedRun } from './run-charts.js';

const CHECK_NAMES: Record<HealthCheck['name'], string> = {
  drift: 'Drift at rest',
  creep: 'Creep',
  penetration: 'Overlap, of a block’s thickness',
  energy: 'Energy gained',
  reaction: 'Ground reaction against weight',
  ground: 'Lost through the ground or off it',
  undecided: 'Speed at the last stable angle',
  slip: 'Slip of a whole bond',
  inertia: 'Kinetic energy over the work of a push',
  coarse: 'Substep over the draft preset’s, in a fall at rest',
};

/** A check without a unit is a share. */
function checkText(value: number, unit: string): string {
  if (unit === 'm' || unit === 'm/s') return formatLength(value) + unit.slice(1);
  return unit ? withUnit(formatNumber(value), unit) : withUnit(formatNumber(Number((100 * value).toFixed(3)), 2), '%');
}

export function healthTable(runs: readonly ChartedRun[]): Content {
  const checks = runs.flatMap(({ result }) => result.health.checks);
  const measured = new Set(checks.flatMap(({ name, value }) => (value === null ? [] : name)));
  const gaps = runs.map(({ label, result }) => ({
    label,
    names: result.health.checks
      .flatMap(({ name, value }) => (value === null ? CHECK_NAMES[name].toLowerCase() : []))
      .join('; '),
  }));
  const areAlike = gaps.every(({ names }) => names === gaps[0].names);
  const notes = (areAlike ? gaps.slice(0, 1) : gaps).map(({ label, names }) => {
    const subject = !areAlike ? `The run on ${label}` : runs.length > 1 ? 'These runs' : 'This run';
    return names && html`<p><small>${subject} gave no chance to measure: ${names}.</small></p>`;
  });
  const rowOf = ({ name, value, limit, unit }: HealthCheck): [string, Content] => [
    CHECK_NAMES[name],
    value === null
      ? null
      : html`${value > limit && badge('warning', 'over')} ${checkText(value, unit)}<br /><small
            >limit ${checkText(limit, unit)}</small
          >`,
  ];
  return (
    checks.length > 0 && [
      byRun(runs, 'Check', ({ health }) => health.checks.filter(({ name }) => measured.has(name)).map(rowOf)),
      notes,
    ]
  );
}
