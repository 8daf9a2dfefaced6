import { parseDecimal } from '../numbers.js';
import { motionUnit } from '../units.js';
import { checkCount, firstMatch, headerNumber, NUMBER, readValues, required, type RecordFormat } from './format.js';

/** K-NET and KiK-net: a recorder's counts, with its offset still in them. */
export const knet: RecordFormat = {
  name: 'K-NET',
  matches: (head) => [/^\s*Sampling\s+Freq\(Hz\)/, /^\s*Scale\s+Factor/].every((key) => firstMatch(head, key)),
  read(lines, path) {
    const memo = lines.findIndex((line) => /^\s*Memo\./.test(line));
    const end = required(memo < 0 ? undefined : memo + 1, path, 'its last line, "Memo."');
    const header = lines.slice(0, end);
    const frequency = required(
      headerNumber(header, String.raw`Freq\(Hz\)\s*#`) || undefined,
      path,
      'the sampling frequency',
    );
    const duration = required(headerNumber(header, String.raw`Duration\s+Time\(s\)\s*#`), path, 'the duration');
    const scale = firstMatch(header, new RegExp(String.raw`Scale\s+Factor\s*${NUMBER}\((.+)\)/${NUMBER}`, 'i'));
    const [, fullScale, unit, fullCount] = required(scale, path, 'the scale factor');
    const factor = required(parseDecimal(fullScale)! / parseDecimal(fullCount)! || undefined, path, 'the scale factor');
    const counts = readValues(lines, end, lines.length, path, 9);
    checkCount(Math.round(duration * frequency), counts.length, path);
    const offset = counts.reduce((sum, count) => sum + count, 0) / counts.length;
    return [
      {
        name: firstMatch(header, /^\s*Dir\.\s*(\S+)/)?.[1] ?? '',
        quantity: 'acceleration',
        unit: motionUnit(unit),
        dt: 1 / frequency,
        peak: headerNumber(header, String.raw`Max\.\s*Acc\.\s*\(gal\)\s*#`),
        values: counts.map((count) => (count - offset) * factor),
      },
    ];
  },
};
