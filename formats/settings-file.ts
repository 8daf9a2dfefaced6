import * as z from 'zod';
import { check } from './check.js';
import { readDocument, type Document } from './document.js';

export const settingsSchema = z.object({
  kind: z.literal('settings'),
  format: z.literal(1),
  engine: z.string().min(1).describe('the name of the engine that they were fitted on'),
  preset: z.string().optional(),
  set: z.record(z.string(), z.unknown()).describe('values for paths, as --set takes them'),
});

/** What `calibrate` writes and `--settings` reads. */
export type Settings = z.output<typeof settingsSchema>;
export type SettingsFile = Settings & Pick<Document, 'file' | 'lineOf' | 'placeOf'>;

export async function readSettingsFile(given: string | Settings): Promise<SettingsFile> {
  const { data, file, lineOf, placeOf } = await readDocument(given, ['settings']);
  return { ...check(settingsSchema.strict(), data, placeOf), file, lineOf, placeOf };
}
