import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { builtFile } from '../execution/package.js';
import type { Result } from '../model/result.js';
import { formatTable } from '../report/outputs/table.js';
import { timeCommand, timeRun } from './commands.js';
import { besideBaseline, withHealth, type Job } from './job.js';

const ROOT = builtFile('..');
/** Real records and models belong to their publishers, and so lie beside the project. */
const SHARED = resolve(process.env.DRYJOINT_SHARED ?? join(ROOT, '../shared'));

const skipped = (path: string): string =>
  `Skipped: there is no ${path}. DRYJOINT_SHARED names the folder of the published files.`;

/** A job that needs a published file, and says so where that is missing. */
const needing =
  (file: string, job: (folder: string, path: string) => ReturnType<Job>): Job =>
  (folder) => {
    const path = join(SHARED, file);
    if (existsSync(path)) return job(folder, path);
    console.log(`\n${skipped(path)}`);
    return [];
  };

function experimentFile(folder: string, name: string, blocks: object, loading: object): string {
  const path = resolve(folder, `${name}.json`);
  const materials = { stone: { density: 2400, friction: 0.7 } };
  writeFileSync(path, JSON.stringify({ materials, blocks: [blocks], loading }));
  return path;
}

function fateOf(result: Result): string {
  const { collapsed, fallen, maxDisplacement } = result.measures;
  const fate =
    collapsed || fallen.length > 0
      ? `${fallen.length} blocks fall`
      : `stands, and moves ${Number((1000 * maxDisplacement).toPrecision(2))} mm`;
  return withHealth(`${fate} on ${result.engine.name}`, result);
}

const drums = needing('faults/physics/drum-column-three-components.json', (_, path) => {
  const { seconds, output } = timeRun(path, '--jobs', '1');
  const shown = output.cost.steps * output.solver.step;
  return [
    {
      name: 'a column of drums',
      ours: seconds,
      theirs: shown,
      beside: 'real time',
      target: { faster: 1 },
      answer: fateOf(output),
    },
  ];
});

const WEAK_SINE = { kind: 'shake', x: { sine: { acceleration: 0.3, frequency: 2 } }, duration: 2 };

const weaklyShaken = (name: string, units: string): Job =>
  needing(`inputs/geometry/${name}.obj`, (folder, file) => {
    const path = experimentFile(folder, name, { file, units, fixed: { below: 0.001 } }, WEAK_SINE);
    return [
      besideBaseline(folder, {
        name: `${name}.obj under a weak sine`,
        args: ['run', path],
        faster: 3,
        repeats: 3,
        answerOf: fateOf,
      }),
    ];
  });

const armadillo = needing('inputs/geometry/armadillo.obj', (folder, file) => {
  const blocks = { file, setDown: true, fixed: { below: 0.2 } };
  const path = experimentFile(folder, 'armadillo', blocks, { kind: 'rest', duration: 2, settle: 0.2 });
  const loading = timeCommand(['inspect', path]);
  const { seconds, output } = timeRun(path, '--engine', 'bullet');
  const limit = { beside: 'the limit', target: { costlier: 1 } };
  return [
    { name: 'inspecting armadillo.obj', ours: loading.seconds, theirs: 5, ...limit, answer: '' },
    { name: 'the time of armadillo.obj at rest', ours: seconds, theirs: 120, ...limit, answer: fateOf(output) },
  ];
});

const [PEDESTAL, RECORDS] = ['pedestal', 'records'].map((name) => join(ROOT, 'examples/fragility', `${name}.yaml`));

const fragility: Job = (folder) => {
  return [
    besideBaseline<{ median: number | null }>(folder, {
      name: 'the fragility example',
      args: ['fragility', PEDESTAL, '--records', RECORDS, '--from', '1.5'],
      faster: 3,
      answerOf: ({ median }) => `a median of ${median?.toPrecision(3)} m/s²`,
    }),
  ];
};

const REAL_RECORDS = [
  'RSN6_IMPVALL.I_I-ELC180-hor1',
  'RSN6_IMPVALL.I_I-ELC270-hor2',
  'RSN77_SFERN_PUL164-hor1',
  'NIS090',
];

/**
 * A fragility study under real records, with the steps of quiet ground skipped and with all of them taken.
 * Rocking is chaotic, so one record would not do: its intensity and its number of runs change with the last digit.
 */
export function benchQuiet(): string {
  const files = REAL_RECORDS.map((name) => join(SHARED, 'inputs/motions', `${name}.AT2`));
  const missing = files.find((file) => !existsSync(file));
  if (missing) return skipped(missing);
  const rows = [false, true].map((solveAtRest) => {
    const study = ['fragility', PEDESTAL, '--records', ...files, '--from', '2'];
    const args = [...study, '--set', `loading.solveAtRest=${solveAtRest}`];
    const { seconds, output } = timeCommand<{ median: number | null }>(args);
    return [String(solveAtRest), seconds.toFixed(1), output.median];
  });
  return formatTable(['solveAtRest', 'time, s', 'median PGA at collapse, m/s²'], rows);
}

export const SHAKE_JOBS: Record<string, Job> = {
  drums,
  dome: weaklyShaken('rhino-dome', 'm'),
  vault: weaklyShaken('crossvault', 'cm'),
  armadillo,
  fragility,
};
