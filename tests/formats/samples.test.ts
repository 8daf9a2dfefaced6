import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { peakOf, readRecord } from '../../formats/records/index.js';
import { describeNeeding, SHARED } from '../needs.js';

const samplesIn = (folder) =>
  JSON.parse(readFileSync(join(SHARED, 'inputs', folder, 'expected.json'), 'utf8')).map((sample) => ({
    ...sample,
    path: join(SHARED, 'inputs', folder, sample.file),
  }));

describeNeeding('shared', 'published records', () => {
  it.each(samplesIn('motions'))('$file gives its known values', async ({ path, needs, channels }) => {
    const record = await readRecord(path, needs);
    const read = record.channels.map(({ name, quantity, units, dt, values }) => {
      const { value, index } = peakOf(values);
      return { name, quantity, units, samples: values.length, dt, peak: value, peakTime: index * dt };
    });
    const near = (value) => expect.closeTo(value, 6 - Math.ceil(Math.log10(value)));
    expect(read).toEqual(channels.map((one) => ({ ...one, peak: near(one.peak), peakTime: near(one.peakTime) })));
    expect(record.warnings.filter((warning) => warning.includes('peak'))).toEqual([]);
    for (const option of Object.keys(needs)) {
      await expect(readRecord(path, { ...needs, [option]: undefined })).rejects.toThrow(`--${option}`);
    }
  });
});
