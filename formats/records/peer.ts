import { numbersIn } from '../numbers.js';
import {
  checkCount,
  headerLine,
  headerNumber,
  quantityIn,
  readValues,
  required,
  unitIn,
  type RecordFormat,
} from './format.js';

const isCountLine = (line: string): boolean => /\bNPTS\b.*\bDT\b/i.test(headerLine(line));

/** AT2, VT2 and DT2. The old header puts the count and the step before their labels, and the new one after. */
export const peer: RecordFormat = {
  name: 'PEER',
  matches(head) {
    const at = head.findIndex(isCountLine);
    if (at < 0) return false;
    // Columns of time and value are often saved under the header that they came with.
    const [first, second] = head
      .slice(at + 1)
      .filter((line) => line.trim())
      .map((line) => numbersIn(line));
    return !(second && (!first || (first.length === 2 && second.length === 2)));
  },
  read(lines, path) {
    const at = lines.findIndex(isCountLine);
    const [header, counts] = [lines.slice(0, at).filter((line) => line.trim()), [lines[at]]];
    const count = headerNumber(counts, String.raw`NPTS\s*=[\s,;]*(\d+)`) ?? headerNumber(counts, String.raw`^\W*(\d+)`);
    const dt = headerNumber(counts, String.raw`DT\s*=[\s;]*#`) ?? headerNumber(counts, String.raw`^\W*\d+[\s,;]+?#`);
    const values = readValues(lines, at + 1, lines.length, path);
    checkCount(required(count, path, 'the number of samples (NPTS)'), values.length, path);
    const described = header.findLast((line) => /time (series|history)/i.test(line)) ?? '';
    const unit = unitIn([described]) ?? unitIn(header);
    return [{ name: componentIn(header.map(headerLine)), quantity: quantityIn(described), unit, dt, values }];
  },
};

function componentIn(header: string[]): string {
  const compass = /\b(north[ -]south|east[ -]west|up[ -]down|vertical)\b/i.exec(header.join(' '));
  const station = header.some((line) => /PEER|PACIFIC/.test(line)) ? header.at(-2) : undefined;
  return /,([^,]+)$/.exec(station?.replace(/\(.*?\)/g, '').trim() ?? '')?.[1].trim() ?? compass?.[1] ?? '';
}
