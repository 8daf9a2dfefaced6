import { basename } from 'node:path';
import { toDegrees } from '../geometry/vector.js';
import { InputError } from '../model/errors.js';
import type { MeasuredHistory } from '../model/measured.js';
import { rule } from './check.js';
import { unitOfColumn } from './history-csv.js';
import { secondsOf, sortColumns, writtenUnit } from './records/clocks.js';
import { findColumn, readTable, type Table, type TableColumn } from './table.js';
import { hasMultiplier } from './tables/headings.js';
import { pathFrom } from './text.js';
import { lengthFactor, motionUnit } from './units.js';
import * as z from 'zod';

const column = z.union([z.string(), z.int().min(1)]);

export const curveOptionsSchema = z.strictObject({
  file: z.string().min(1).describe('CSV, Excel or plain text'),
  sheet: z.string().optional(),
  time: column.optional().describe('a heading, or a place from 1; by default the column headed as a time'),
  column: column.optional().describe('may be left out where there is only one beside the time'),
  units: z.string().optional().describe("by default the heading's, or else those of history.csv"),
  of: z
    .string()
    .refine(
      unitOfColumn,
      rule('no column of history.csv has such a name', 'Give one such as pier.rotationY or pier.x.'),
    )
    .describe('the column of history.csv that it measures'),
  scale: z.number().default(1).describe('a factor; -1 turns the sign round'),
  offset: z.number().default(0).meta({ unit: 's', description: 'the time in the file at which the run starts' }),
  window: z
    .tuple([z.number(), z.number()])
    .refine(([from, to]) => from < to, rule('it must end after it starts', 'Give the earlier time first.'))
    .optional(),
  metric: z.enum(['curve', 'peaks']).default('curve'),
});

const among = (factors: Record<string, number>) => (unit: string) =>
  new Map(Object.entries(factors)).get(unit.trim().toLowerCase().replace(/s$/, ''));

const RADIAN = toDegrees(1);
const angleFactor = among({
  '°': 1,
  º: 1,
  deg: 1,
  degree: 1,
  rad: RADIAN,
  radian: RADIAN,
  mrad: RADIAN / 1000,
  milliradian: RADIAN / 1000,
});
const accelerationFactor = (unit: string): number | undefined =>
  motionUnit(unit)?.quantity === 'acceleration' ? motionUnit(unit)?.factor : undefined;

/** For each unit of `history.csv`: the factor from a user's unit to it, and some to suggest. */
const CONVERSIONS: Record<string, [factorOf: (unit: string) => number | undefined, examples: string]> = {
  '°': [angleFactor, 'deg, rad or mrad'],
  m: [lengthFactor, 'm, cm, mm or in'],
  'm/s²': [accelerationFactor, 'm/s2 or g'],
  N: [among({ n: 1, kn: 1000 }), 'N or kN'],
  'N·m': [(unit) => among({ nm: 1, knm: 1000 })(unit.replace(/[\s·.*-]/g, '')), 'N·m or kN·m'],
  J: [among({ j: 1, kj: 1000 }), 'J or kJ'],
};

/** A laboratory curve, on the run's clock and in the units of the column that it measures. */
export async function loadMeasuredCurve(
  options: z.output<typeof curveOptionsSchema>,
  folder: string,
): Promise<MeasuredHistory> {
  const { file, sheet, of, scale, offset, window, metric } = options;
  const path = pathFrom(folder, file);
  const table = await readTable(path, sheet);
  const { kept, clocks } = sortColumns(table);
  const named = options.column === undefined ? undefined : findColumn(table, options.column);
  const clockBefore = clocks.findLast((clock) => named && kept.indexOf(clock) < kept.indexOf(named));
  const time =
    options.time === undefined
      ? (clockBefore ?? clocks[0] ?? unheadedClock(table, kept))
      : findColumn(table, options.time);
  const measured =
    named ??
    onlyOther(
      table,
      kept.filter((other) => other !== time && !clocks.includes(other)),
    );
  if (measured === time)
    throw new InputError(path, 'time and column are the same', 'Name the column of times with time:.');

  const [factorOf, examples] = CONVERSIONS[unitOfColumn(of)!];
  const unit = options.units ?? writtenUnit(measured);
  const factor = unit ? factorOf(unit) : 1;
  if (!factor) throw new InputError(path, `"${unit}" is no unit of ${of}`, `Give units: ${examples}.`);
  if (options.units === undefined && hasMultiplier(measured.name))
    throw new InputError(
      path,
      `the unit of "${measured.heading}" is not understood`,
      'Give units:, and the factor as scale:.',
    );

  const count = Math.min(time.values.length, measured.values.length);
  if (count < 2)
    throw new InputError(path, 'it has fewer than two rows of numbers', 'Check that it is the right file.');
  const times = secondsOf(time, path)
    .slice(0, count)
    .map((t) => t - offset);
  const back = times.findIndex((t, i) => i > 0 && t <= times[i - 1]);
  if (back > 0)
    throw new InputError(
      `${path}:${table.lines[back]}`,
      'the time does not rise here',
      'Sort the rows, or check time:.',
    );
  const values = measured.values.slice(0, count).map((value) => value * factor * scale);
  return { source: basename(path), of, times, values, ...(window && { window }), metric };
}

/** The first column, unless it only counts the rows: those are no seconds. */
function unheadedClock({ path, columns }: Table, kept: TableColumn[]): TableColumn {
  if (kept.length > 1 || columns.length === 1) return kept[0];
  throw new InputError(
    path,
    'its first column counts rows or frames, and none is headed as a time',
    'Add a column "time (s)", or name one with time:.',
  );
}

function onlyOther({ path, columns }: Table, others: TableColumn[]): TableColumn {
  if (others.length === 1) return others[0];
  if (others.length === 0) throw new InputError(path, 'it has one column', 'Give times in one and values in another.');
  const names = others.map((other) => other.name || columns.indexOf(other) + 1);
  throw new InputError(path, 'it has several columns', `Choose one with column: ${names.join(', ')}.`);
}
