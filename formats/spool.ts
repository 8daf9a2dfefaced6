import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, openSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { explainWriteFault } from './write-file.js';

/** A list that is kept on disk. Its items may be put in any order, and are read in order, as often as needed. */
export interface Spool<Item> extends Iterable<Item>, Disposable {
  put(index: number, item: Item): void;
}

export function openSpool<Item>(folder: string, length: number): Spool<Item> {
  const path = join(folder, `.${randomUUID()}.spool`);
  const file = openSync(path, 'ax+');
  // Without a name, the file goes when the process does, however that ends.
  rmSync(path);
  const [starts, sizes] = [new Float64Array(length), new Uint32Array(length)];
  let end = 0;
  return {
    put(index, item) {
      const bytes = Buffer.from(JSON.stringify(item));
      try {
        appendFileSync(file, bytes);
      } catch (error) {
        throw explainWriteFault(folder, error);
      }
      [starts[index], sizes[index], end] = [end, bytes.length, end + bytes.length];
    },
    *[Symbol.iterator]() {
      for (const [index, size] of sizes.entries()) {
        const bytes = Buffer.allocUnsafe(size);
        readSync(file, bytes, 0, size, starts[index]);
        yield JSON.parse(bytes.toString());
      }
    },
    [Symbol.dispose]: () => closeSync(file),
  };
}
