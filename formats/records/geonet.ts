import { QUANTITIES } from '../../model/loading.js';
import { numbersIn } from '../numbers.js';
import { motionUnit } from '../units.js';
import { checkCount, firstMatch, headerNumber, readValues, required, sections, type RecordFormat } from './format.js';

const CHANNEL = /^\s*(un)?corrected\s+accelerogram/i;
/** Four lines of integers and six of reals follow the text. */
const NUMERIC_HEADER_LINES = 10;

/** GeoNet V2A: for each channel a header, then acceleration, velocity and displacement with nothing between them. */
export const geonet: RecordFormat = {
  name: 'GeoNet V2A',
  matches: (head) => [CHANNEL, /^\s*Number\s+of\s+points/i, /^\s*Component\s/i].every((key) => firstMatch(head, key)),
  read: (lines, path) =>
    sections(lines, CHANNEL).flatMap(([from, to]) => {
      const header = lines.slice(from, Math.min(to, from + 100));
      const component = header.findIndex((line) => /^\s*Component\s/i.test(line));
      const numeric = header.flatMap((line, i) => (i > component && numbersIn(line, 8)?.length ? i : []));
      const integers = numbersIn(header[required(numeric[3], path, 'its lines of integers')], 8)!;
      const counts = QUANTITIES.map((_, i) => required(integers[3 + i], path, 'the numbers of samples'));
      const start = from + required(numeric[NUMERIC_HEADER_LINES - 1], path, 'its lines of reals') + 1;
      const all = readValues(lines, start, to, path, 8);
      const where = `${path}, line ${from + 1}`;
      checkCount(
        required(headerNumber(header, String.raw`Number\s+of\s+points\s*#`), path, 'the count'),
        counts[0],
        where,
      );
      checkCount(
        counts[0] + counts[1] + counts[2],
        all.length,
        `${where} (acceleration, velocity and displacement together)`,
      );
      const name = firstMatch(header, /^\s*Component\s+(\S+)/i)?.[1] ?? '';
      const dt = headerNumber(header, String.raw`data\s+at\s*#\s*sec`);
      return QUANTITIES.flatMap((quantity, i) => {
        const unit = motionUnit(
          firstMatch(header, new RegExp(String.raw`${quantity}:\s*peak\s*\S+\s+(\S+)`, 'i'))?.[1] ?? '',
        );
        const peak = headerNumber(header, String.raw`${quantity}:\s*peak\s*#`);
        return counts[i] ? { name, quantity, unit, dt, peak, values: all.splice(0, counts[i]) } : [];
      });
    }),
};
