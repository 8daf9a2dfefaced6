import * as z from 'zod';
import { degrees } from '../model/quantities.js';
import { check, rule } from './check.js';
import { readDocument, type Document } from './document.js';
import { recordOptionsSchema } from './records/options.js';

/** A file's name alone stands for `{ record: NAME }`. */
const component = z.union([z.string().min(1), recordOptionsSchema]).optional();

const setSchema = z.strictObject({
  name: z.string().min(1).optional(),
  x: component,
  y: component,
  z: component,
  azimuth: degrees.default(0).describe("where the set's x points: 0 is +x, 90 is +y"),
});

export const recordsSchema = z.strictObject({
  kind: z.literal('records'),
  format: z.literal(1),
  intensity: z
    .enum(['geomean', 'x', 'max'])
    .default('geomean')
    .describe("how a set's horizontal peaks make one intensity"),
  records: z
    .array(setSchema.refine(({ x, y }) => x ?? y, rule('it has no horizontal component', 'Give x or y.')))
    .min(1),
});

export type RecordsFile = z.output<typeof recordsSchema> & Pick<Document, 'placeOf'>;

export async function readRecordsFile(path: string): Promise<RecordsFile> {
  const { data, placeOf } = await readDocument(path, ['records']);
  return { ...check(recordsSchema, data, placeOf), placeOf };
}
