import type { Measures } from '../model/result.js';
import type { Vec3 } from '../model/vector.js';
import { formatNumber } from './numbers.js';
import { html, table, type Content } from './page.js';

/** A list among a run's measures, as a table for the terminal and the page alike. */
export interface Listing {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly (string | number)[])[];
  readonly note?: string;
}

const figure = (value: number): number => Number(value.toPrecision(3));
const placeText = (point: Vec3): string => point.map((x) => formatNumber(Number(x.toFixed(3)), 4)).join(', ');

export function debrisListings({ voids = [], voidCount = 0, voidCell, dummies = [] }: Measures): Listing[] {
  const listings: Listing[] = [
    {
      title: voids.length < voidCount ? `Voids: ${voids.length} of ${voidCount}` : 'Voids',
      columns: ['void', 'volume, m³', 'width, m', 'person fits', 'way in', 'at, m'],
      rows: voids.map(({ id, volume, width, personFits, open, opening, personCanEnter, at }) => [
        String(id),
        figure(volume),
        figure(width),
        personFits ? 'yes' : 'no',
        open ? `${formatNumber(opening, 2)} m wide${personCanEnter ? ', passable' : ''}` : 'none',
        placeText(at),
      ]),
      note: `Widths are good to about a cell, ${formatNumber(voidCell)} m.`,
    },
    {
      title: 'Dummies',
      columns: ['dummy', 'peak load, N', 'when, s', 'final load, N', 'void', 'moved, m', 'ends at, m'],
      rows: dummies.map((dummy) => [
        dummy.name,
        figure(dummy.peakLoad),
        dummy.peakTime === null ? '' : figure(dummy.peakTime),
        figure(dummy.finalLoad),
        dummy.void === undefined ? '–' : String(dummy.void ?? 'none'),
        Number(dummy.moved.toFixed(3)),
        placeText(dummy.at),
      ]),
      note: 'The load is the force that squeezes a dummy. A dummy is rigid, and props up what would crush a person.',
    },
  ];
  return listings.filter(({ rows }) => rows.length > 0);
}

export function listingTables(listings: readonly Listing[]): Content {
  return listings.map(({ title, columns, rows, note }) => [
    html`<h4>${title}</h4>`,
    html`<div class="listing">
      ${table({ columns: columns.map((label) => label[0].toUpperCase() + label.slice(1)), rows })}
    </div>`,
    note && html`<p><small>${note}</small></p>`,
  ]);
}
