import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type Papa from 'papaparse';

const require = createRequire(import.meta.url);

/** The rows of a CSV file in this folder, as text under the header's names. */
export function readRows<Row>(name: string): Row[] {
  const text = readFileSync(require.resolve(`#data/${name}.csv`), 'utf8');
  const { parse } = require('papaparse') as typeof Papa;
  return parse<Row>(text, { header: true, skipEmptyLines: true }).data;
}
