import { formatNumber, formatTable } from '../report/outputs/table.js';
import { median } from '../validation/metrics.js';
import { ENGINES, timeScript } from './commands.js';
import type { Job } from './job.js';
import type { TimedRun, Timing } from './timed-run.js';

const timed = (timing: Timing): TimedRun => timeScript<TimedRun>('bench/timed-run.js', JSON.stringify(timing)).output;

/** Walls of one height, so that they get the same settings, and of about 400 and 4,000 blocks. */
const SIZES = [
  { facade: 11, side: 4, steps: 300 },
  { facade: 111, side: 40, steps: 40 },
];

/** The large wall's time follows what else uses the processor's cache, even on another virtual machine. */
const SIZE_ROUNDS = 3;

export const size: Job = () =>
  ENGINES.map((engine) => {
    const rounds = Array.from({ length: SIZE_ROUNDS }, () =>
      SIZES.map(({ steps, ...set }) => timed({ engine, scenario: 'tilt-wall', set, steps })),
    );
    const [small, large] = SIZES.map((_, i) => ({
      ...rounds[0][i],
      step: median(rounds.map((round) => round[i].step)),
    }));
    return {
      name: `a step of ten times the blocks on ${engine}`,
      ours: large.step,
      theirs: (small.step * large.blocks) / (10 * small.blocks),
      unit: 'ms',
      beside: 'a tenth of them',
      target: { costlier: 12 },
      answer: `${large.blocks} blocks in ${Math.round(large.peakMemory)} MB`,
    };
  });

const OVERHEADS: Record<string, Omit<Timing, 'engine'>> = {
  'wall S1': { scenario: 'tilt-wall', set: {} },
  'a single block': { scenario: 'housner', set: { duration: 30 } },
  'the same, no replay': { scenario: 'housner', set: { duration: 30 }, replay: false },
};

/** What we add to the engine's step: reading the state, measures, health, snapshots and the replay's frames. */
export function benchOverhead(): string {
  const rows = ENGINES.flatMap((engine) =>
    Object.entries(OVERHEADS).map(([name, timing]) => {
      const { step, overhead, warmOverhead } = timed({ engine, ...timing });
      const percents = [overhead, warmOverhead].map((share) => formatNumber(100 * share, 2));
      return [engine, name, formatNumber(step, 3), ...percents];
    }),
  );
  return formatTable(['engine', 'run', 'step, ms', 'overhead, %', 'once warm, %'], rows);
}

/** s of rocking. The history and the replay are full by the end of the shorter. */
const DURATIONS = [20, 200];

export const memory: Job = () =>
  ENGINES.map((engine) => {
    const [short, long] = DURATIONS.map((duration) => timed({ engine, scenario: 'housner', set: { duration } }));
    return {
      name: `memory held after ${DURATIONS[1]} s on ${engine}`,
      ours: long.heldMemory,
      theirs: short.heldMemory,
      unit: 'MB',
      beside: `${DURATIONS[0]} s`,
      target: { costlier: 1.1 },
      answer: `peaks of ${Math.round(long.peakMemory)} and ${Math.round(short.peakMemory)} MB`,
    };
  });
