// Times one sweep, as a whole command, on one worker and on two. Run it on an idle machine: node dist/bench/workers.js
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from '../validation/metrics.js';
import { inScratchFolder, timeScript } from './commands.js';

const SWEEP = ['sweep', 'housner', '--vary', 'width=0.2:0.58:0.02', '--vary', 'engine=bullet,rapier'];
const REPEATS = 3;

function timeSweep(jobs: number): { seconds: number; table: string } {
  return inScratchFolder((out) => {
    const { seconds } = timeScript('cli/main.js', ...SWEEP, '--jobs', jobs, '--json', '--out', out);
    return { seconds, table: readFileSync(join(out, 'sweep.csv'), 'utf8') };
  });
}

const pairs = Array.from({ length: REPEATS }, () => [timeSweep(1), timeSweep(2)]);
const [one, two] = [0, 1].map((i) => median(pairs.map((pair) => pair[i].seconds)));
const isSame = new Set(pairs.flat().map(({ table }) => table)).size === 1;
console.log(`dryjoint ${SWEEP.join(' ')}, the median of ${REPEATS}`);
console.log(`one worker ${one.toFixed(1)} s, two workers ${two.toFixed(1)} s: ${(one / two).toFixed(2)} times as fast`);
console.log(isSame ? 'sweep.csv is the same every time' : 'sweep.csv DIFFERS between runs');
if (!isSame) process.exitCode = 1;
