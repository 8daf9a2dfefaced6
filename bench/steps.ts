import { formatNumber, formatTable } from '../cli/table.js';
import { ENGINES, timeScript } from './commands.js';
import type { TimedRun } from './timed-run.js';

function timed(engine: string, scenario: string, set: object, steps: number | '' = ''): TimedRun {
  return timeScript<TimedRun>('bench/timed-run.js', engine, scenario, JSON.stringify(set), steps).output;
}

/** Walls of one height, so that they get the same settings, and about 400, 4,000 and 20,000 blocks. */
const SIZES = [
  { facade: 11, side: 4, steps: 400 },
  { facade: 111, side: 40, steps: 60 },
  { facade: 553, side: 200, steps: 24 },
];

export function benchSizes(): string {
  const rows = ENGINES.flatMap((engine) =>
    SIZES.map(({ steps, ...plan }) => timed(engine, 'tilt-wall', plan, steps)).map(({ blocks, step, peakMemory }) => [
      engine,
      blocks,
      formatNumber(step, 3),
      formatNumber((1000 * step) / blocks, 3),
      Math.round(peakMemory),
    ]),
  );
  return formatTable(['engine', 'blocks', 'step, ms', 'a block, µs', 'peak memory, MB'], rows);
}

/** What we add to the engine's step: reading the state, measures, health, snapshots and the replay's frames. */
export function benchOverhead(): string {
  const rows = ENGINES.flatMap((engine) =>
    Object.entries({ 'tilt-wall': {}, housner: { duration: 30 } }).map(([scenario, set]) => {
      const { blocks, step, overhead } = timed(engine, scenario, set);
      return [engine, scenario, blocks, formatNumber(step, 3), formatNumber(100 * overhead, 2)];
    }),
  );
  return formatTable(['engine', 'scenario', 'blocks', 'step, ms', 'overhead, %'], rows);
}

const DURATIONS = [30, 300];

export function benchLength(): string {
  const rows = ENGINES.map((engine) => [
    engine,
    ...DURATIONS.map((duration) => Math.round(timed(engine, 'housner', { duration }).peakMemory)),
  ]);
  return formatTable(['engine', ...DURATIONS.map((duration) => `peak memory in ${duration} s of rocking, MB`)], rows);
}
