import fc from 'fast-check';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { isInputError } from '../../model/errors.js';

/** A folder that goes when the test file ends, and a way to put files in it. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'dryjoint-formats-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const save = (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  return { folder, save };
}

const JUNK = [
  '',
  '\n',
  ' ',
  ',',
  ';',
  '"',
  '-',
  '.',
  '0',
  '9',
  '1e999',
  'NaN',
  '999999999999',
  '#',
  '*',
  'f',
  '\\',
  '{',
  '[',
  'null',
  '\0',
  'é',
];

/** A file with a few stretches cut out, replaced or doubled, and perhaps cut short. */
export function damaged(content) {
  const whole = Buffer.from(content);
  const place = fc.noBias(fc.nat(whole.length));
  const edit = fc.tuple(place, fc.constantFrom(0, 1, 1, 2, 8, 80), fc.option(fc.constantFrom(...JUNK)));
  return fc
    .tuple(
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      fc.oneof(place, fc.constant(undefined), fc.constant(undefined)),
    )
    .map(([edits, end]) =>
      edits
        .reduce((bytes, [at, count, junk]) => {
          const stretch = bytes.subarray(at, at + count);
          const put = junk === null ? [stretch, stretch] : [Buffer.from(junk)];
          return Buffer.concat([bytes.subarray(0, at), ...put, bytes.subarray(at + count)]);
        }, whole)
        .subarray(0, end),
    );
}

export function expectOurError(error) {
  if (!isInputError(error)) throw error;
}
