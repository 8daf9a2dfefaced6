import type { DebrisMap } from '../model/debris.js';
import { csvTable } from './csv-table.js';

/** The text of `debris.csv`: a row for each cell of the map, with its centre and its depth in m. */
export function debrisCsv({ origin, cell, depths }: DebrisMap): string {
  const centre = (index: number, axis: number): number => Number((origin[axis] + (index + 0.5) * cell).toPrecision(12));
  const rows = depths.flatMap((row, j) => row.map((depth, i) => [centre(i, 0), centre(j, 1), depth]));
  return csvTable(['x', 'y', 'depth'], rows);
}
