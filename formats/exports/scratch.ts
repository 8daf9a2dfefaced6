import {
  closeSync,
  existsSync,
  readdirSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../model/errors.js';

/** Frames come in the middle of a run, where nothing can be awaited, so these files are written synchronously. */
export function onDisk<Value>(path: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new InputError(`${path}: cannot be written (${code}). Free some space, or choose another place with --out.`);
  }
}

const PREFIX = '.partial-';

/** Removes what the runs of threads that were stopped have left in a folder. */
export function dropScratch(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (name.startsWith(PREFIX)) rmSync(join(folder, name), { recursive: true, force: true });
}

/** A hidden folder where files grow during a run, so that none is seen half written. */
export class Scratch implements Disposable {
  private readonly path: string;

  constructor(private readonly folder: string) {
    this.path = onDisk(folder, () => {
      mkdirSync(folder, { recursive: true });
      return mkdtempSync(join(folder, PREFIX));
    });
  }

  append(name: string, content: string | Float32Array | Uint8Array): void {
    onDisk(this.folder, () => writeFileSync(join(this.path, name), content, { flag: 'a' }));
  }

  /** Reads the same stretch of each of a file's rows of floats, one after another. */
  readStretches(name: string, rows: readonly number[], rowLength: number, from: number, count: number): Float32Array {
    const floats = new Float32Array(rows.length * count);
    const file = openSync(join(this.path, name), 'r');
    try {
      rows.forEach((row, i) => readSync(file, floats, 4 * i * count, 4 * count, 4 * (row * rowLength + from)));
    } finally {
      closeSync(file);
    }
    return floats;
  }

  /** Moves a finished file to its place in the folder, and returns its path. */
  publish(name: string, place = name): string {
    const target = join(this.folder, place);
    onDisk(target, () => {
      mkdirSync(dirname(target), { recursive: true });
      renameSync(join(this.path, name), target);
    });
    return target;
  }

  [Symbol.dispose](): void {
    rmSync(this.path, { recursive: true, force: true });
  }
}
