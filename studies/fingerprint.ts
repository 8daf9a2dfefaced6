import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { builtFile } from './package.js';

/** The folders whose code decides a result. */
const FOLDERS = ['model', 'adapters', 'simulation'];

const fingerprints = new Map<string, string>();

/** A hash of the code that workers run, and of a user's engine module, so that an edit makes stored runs lapse. */
export function codeFingerprint(engine: string): string {
  if (!fingerprints.has(engine)) {
    const files = FOLDERS.map(builtFile).flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter((file) => file.endsWith('.js'))
        .sort()
        .map((file) => join(folder, file)),
    );
    const hash = createHash('sha256');
    for (const file of isAbsolute(engine) ? [...files, engine] : files) hash.update(readFileSync(file));
    fingerprints.set(engine, hash.digest('hex'));
  }
  return fingerprints.get(engine)!;
}
