import type { Measures } from '../model/result.js';
import type { Reference } from '../validation/comparison.js';
import { formatLength, formatNumber, withUnit } from './numbers.js';

type Value = number | boolean | string | null | undefined;

/** A measure, or one entry of a measure that is a list. */
export interface Row {
  readonly measure: keyof Measures;
  readonly index?: number;
  readonly label: string;
  readonly unit?: string;
}

const ORDINALS = ['first', 'second', 'third'];

export const ROWS: readonly Row[] = [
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

export function referencesFor(row: Row, references: readonly Reference[]): Reference[] {
  return references
    .filter(({ measure, value }) => measure === row.measure && valueIn(row, value) !== undefined)
    .sort((a, b) => KINDS_BY_WEIGHT.indexOf(a.kind) - KINDS_BY_WEIGHT.indexOf(b.kind));
}

export function valueIn({ index = 0 }: Row, value: unknown): Value {
  return (Array.isArray(value) ? value[index] : value) as Value;
}

export function valueText({ unit }: Row, value: Value): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'number') return value ?? '–';
  if (unit === 'm') return formatLength(value);
  if (unit === '°') return withUnit(formatNumber(Number(value.toFixed(3)), 6), unit);
  return withUnit(unit === '%' ? formatNumber(100 * value, 3) : formatNumber(value), unit);
}

export function errorText(row: Row, value: Value, reference: Reference | undefined): string {
  const expected = valueIn(row, reference?.value);
  if (expected === undefined || value === undefined || value === null) return '';
  if (typeof value !== 'number' || typeof expected !== 'number') return value === expected ? 'agrees' : 'differs';
  const sign = value < expected ? '−' : '+';
  const error = Math.abs(value - expected);
  if (row.measure.endsWith('Angle') || expected === 0) return sign + valueText(row, error);
  const percent = ((100 * error) / Math.abs(expected)).toFixed(2);
  return (Number(percent) ? sign : '') + withUnit(percent, '%');
}
