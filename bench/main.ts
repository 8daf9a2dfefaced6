// Measures one thing at a time, so run it on an idle machine: npm run bench [-- NAME…]
import { availableParallelism, cpus } from 'node:os';
import { prepareFolder } from '../formats/write-file.js';
import { suggest } from '../model/errors.js';
import { benchAccuracy } from './accuracy.js';
import { benchBonds } from './bonds.js';
import { formatComparisons, type Comparison, type Job } from './job.js';
import { benchQuiet, SHAKE_JOBS } from './shakes.js';
import { start } from './start.js';
import { benchOverhead, memory, size } from './steps.js';
import { benchPresets, facade, housner, s1, s42 } from './whole-runs.js';

const FOLDER = 'out/bench';

/** Those that have a target. All run unless some are named. */
const JOBS: Record<string, Job> = { s1, s42, housner, facade, size, memory, start, ...SHAKE_JOBS };

/** Each has a table of its own, and runs only when it is named. */
const DETAILS: Record<string, (folder: string) => string | Promise<string>> = {
  presets: benchPresets,
  overhead: benchOverhead,
  bonds: benchBonds,
  quiet: benchQuiet,
  accuracy: benchAccuracy,
};

const names = Object.keys({ ...JOBS, ...DETAILS });
const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(JOBS);
const unknown = asked.find((name) => !names.includes(name));
if (unknown !== undefined) {
  console.error(`Nothing is named "${unknown}". ${suggest(unknown, names)}`);
  process.exit(2);
}
await prepareFolder(FOLDER);
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`);
const comparisons: Comparison[] = [];
for (const name of asked) {
  try {
    const found = await (JOBS[name] ?? DETAILS[name])(FOLDER);
    console.log(`\n${name}\n${typeof found === 'string' ? found : formatComparisons(found)}`);
    if (typeof found !== 'string') comparisons.push(...found);
  } catch (error) {
    // The other jobs take minutes, and are still worth having.
    console.error(`\n${name} failed:`, error);
    process.exitCode = 1;
  }
}
if (asked.length > 1 && comparisons.length > 0) console.log(`\nall jobs\n${formatComparisons(comparisons)}`);
