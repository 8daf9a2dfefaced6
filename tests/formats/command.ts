import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';

const MAIN = createRequire(import.meta.url).resolve('#dist/cli/main.js');

/** Runs the built command in a folder. */
export function commandIn(cwd) {
  return (words) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...words.split(' ')], {
      cwd,
      encoding: 'utf8',
    });
    return { status, stdout, stderr };
  };
}
