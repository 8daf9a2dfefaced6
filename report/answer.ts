import { listSome } from '../model/errors.js';
import type { Measures, Result } from '../model/result.js';
import type { Disagreement, Reference } from '../validation/comparison.js';
import { formatLength, formatNumber, withUnit } from './numbers.js';
import { badge, cards, engineColour, engineLabel, html, notice, REFERENCE_COLOURS, table } from './page.js';
import type { Card, Content, Html } from './page.js';

type Value = number | boolean | string | null | undefined;

interface Labelled {
  readonly label: string;
  readonly result: Result;
}

/** A measure, or one entry of a measure that is a list. */
interface Row {
  readonly measure: keyof Measures;
  readonly index?: number;
  readonly label: string;
  readonly unit?: string;
}

const ORDINALS = ['first', 'second', 'third'];

const ROWS: readonly Row[] = [
  { measure: 'collapseAngle', label: 'Collapse angle', unit: '°' },
  { measure: 'lastStableAngle', label: 'Last stable angle', unit: '°' },
  { measure: 'firstCollapseAngle', label: 'First angle to fall', unit: '°' },
  { measure: 'peakForce', label: 'Peak force', unit: 'N' },
  { measure: 'collapseDisplacement', label: 'Displacement at collapse', unit: 'm' },
  { measure: 'collapsed', label: 'Collapsed' },
  { measure: 'mechanism', label: 'Mechanism' },
  { measure: 'failureMode', label: 'Failure mode' },
  { measure: 'fallenMassShare', label: 'Mass fallen', unit: '%' },
  { measure: 'maxRotation', label: 'Largest rotation', unit: '°' },
  { measure: 'maxDisplacement', label: 'Largest displacement', unit: 'm' },
  ...ORDINALS.flatMap((ordinal, index): Row[] => [
    { measure: 'impactTimes', index, label: `Time of ${ordinal} impact`, unit: 's' },
    { measure: 'peakRotations', index, label: `Peak after ${ordinal} impact`, unit: '°' },
  ]),
];

const KIND_NAMES: Record<Reference['kind'], string> = {
  theory: 'Theory',
  laboratory: 'Laboratory',
  measured: 'Measured',
  simulation: 'Published simulation',
  'upper bound': 'Upper bound',
};
/** An error is taken against the first of these that there is. */
const KINDS_BY_WEIGHT: Reference['kind'][] = ['measured', 'laboratory', 'theory', 'simulation', 'upper bound'];

export const kindName = (kind: Reference['kind']): string => KIND_NAMES[kind];

/** The headline figure of each run beside its references, and every warning. */
export function answer(
  runs: readonly Labelled[],
  references: readonly Reference[],
  disagreements: readonly Disagreement[],
): Html {
  const row = headlineRow(runs, references);
  const known = referencesFor(row, references);
  const runCard = ({ label, result }: Labelled): Card => {
    const { measures, health } = result;
    const value = valueIn(row, measures[row.measure]);
    const error = errorText(row, value, known[0]);
    const verdict = measures.collapsed ? 'collapses' : 'stands';
    return {
      label: html`${label} ${healthBadge(result)}`,
      value: value === null && !health.diverged ? verdict : valueText(row, value),
      note: [
        row.measure !== 'collapseAngle' && !health.diverged && verdict,
        error && `${error} against ${known[0].kind}`,
      ]
        .filter(Boolean)
        .join(' · '),
      colour: engineColour(result.engine.name),
    };
  };
  const referenceCard = ({ kind, value, source }: Reference): Card => ({
    label: kindName(kind),
    value: valueText(row, valueIn(row, value)),
    note: source,
    colour: REFERENCE_COLOURS[kind],
  });
  const warnings = runs.flatMap(({ label, result: { health } }) =>
    (health.diverged && !health.warnings.length ? ['The run diverged and stopped early.'] : health.warnings).map(
      (warning) => notice(health.diverged ? 'bad' : 'warning', html`<strong>${label}:</strong> ${warning}`),
    ),
  );
  return html`<section id="answer">
    <h2>${row.label}</h2>
    ${cards([...runs.map(runCard), ...known.slice(0, 2).map(referenceCard)])}
    ${known.length === 0 && html`<p><small>There is no reference to judge this figure by.</small></p>`} ${warnings}
    ${disagreements.map(({ message }) => notice('warning', html`<strong>The runs disagree.</strong> ${message}`))}
  </section>`;
}

/** Every measure of every run, with its references and their sources. */
export function measuresTable(runs: readonly Labelled[], references: readonly Reference[]): Html {
  const sourceOf = ({ kind, source, note }: Reference): string =>
    `${kindName(kind)}: ${source}${note ? ` (${note})` : ''}`;
  const sources = [...new Set(references.map(sourceOf))];
  const rows = ROWS.flatMap((row): Content[][] => {
    const known = referencesFor(row, references);
    const values = runs.map(({ result }) => valueIn(row, result.measures[row.measure]));
    if (known.length === 0 && values.every((value) => value === undefined)) return [];
    const cells = values.map((value) => {
      const error = errorText(row, value, known[0]);
      return html`${valueText(row, value)}${error && html`<br /><small>${error}</small>`}`;
    });
    const referenceCell = known.map((reference, i) => [
      i > 0 && html`<br />`,
      valueText(row, valueIn(row, reference.value)),
      html`<sup> ${sources.indexOf(sourceOf(reference)) + 1}</sup>`,
    ]);
    return [[row.label, ...cells, ...(sources.length ? [referenceCell] : [])]];
  });
  const heads = runs.map(({ label, result }) => html`${engineLabel(result.engine.name, label)} ${healthBadge(result)}`);
  const columns = [...heads, ...(sources.length ? ['Reference'] : [])].map((label) => ({ label, numeric: true }));
  const notes = [
    ...sources.map((source, i) => html`<sup>${i + 1}</sup> ${source}`),
    ...runs.flatMap(({ label, result: { measures } }) =>
      measures.fallen.length ? `Fallen on ${label}: ${listSome(measures.fallen)}.` : [],
    ),
  ];
  return html`${table({ columns: ['Measure', ...columns], rows })}
    <p><small>${notes.map((note) => html`${note}<br />`)}</small></p>`;
}

function healthBadge({ health }: Result): Content {
  return health.diverged ? badge('bad', 'diverged') : !health.ok && badge('warning', 'check failed');
}

function headlineRow(runs: readonly Labelled[], references: readonly Reference[]): Row {
  const { experiment, freeBlocks } = runs[0].result;
  const rowOf = (measure: keyof Measures): Row => ROWS.find((row) => row.measure === measure)!;
  const { kind } = experiment.loading;
  if (kind === 'tilt') return rowOf('collapseAngle');
  if (kind === 'push') return rowOf('peakForce');
  const rocks = runs.some(({ result }) => result.measures.maxRotation > 0.1) && freeBlocks <= 3;
  const rocksFreely = kind === 'rest' && rocks && runs.some(({ result }) => result.measures.impactTimes?.length);
  // In free rocking the largest rotation is the release, which tells nothing.
  if (rocksFreely) return rowOf('impactTimes');
  const candidates = (['failureMode', 'maxRotation', 'maxDisplacement'] as const).map(rowOf);
  const referenced = candidates.find((row) => referencesFor(row, references).length);
  return referenced ?? rowOf(rocks ? 'maxRotation' : 'maxDisplacement');
}

function referencesFor(row: Row, references: readonly Reference[]): Reference[] {
  return references
    .filter(({ measure, value }) => measure === row.measure && valueIn(row, value) !== undefined)
    .sort((a, b) => KINDS_BY_WEIGHT.indexOf(a.kind) - KINDS_BY_WEIGHT.indexOf(b.kind));
}

function valueIn({ index = 0 }: Row, value: unknown): Value {
  return (Array.isArray(value) ? value[index] : value) as Value;
}

function valueText({ unit }: Row, value: Value): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'number') return value ?? '–';
  if (unit === 'm') return formatLength(value);
  if (unit === '°') return withUnit(formatNumber(Number(value.toFixed(3)), 6), unit);
  return withUnit(unit === '%' ? formatNumber(100 * value, 3) : formatNumber(value), unit);
}

function errorText(row: Row, value: Value, reference: Reference | undefined): string {
  const expected = valueIn(row, reference?.value);
  if (expected === undefined || value === undefined || value === null) return '';
  if (typeof value !== 'number' || typeof expected !== 'number') return value === expected ? 'agrees' : 'differs';
  const sign = value < expected ? '−' : '+';
  const error = Math.abs(value - expected);
  if (row.measure.endsWith('Angle') || expected === 0) return sign + valueText(row, error);
  return sign + withUnit(((100 * error) / Math.abs(expected)).toFixed(2), '%');
}
