import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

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
