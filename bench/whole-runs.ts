import type { Result } from '../model/result.js';
import { formatTable } from '../report/outputs/table.js';
import { ENGINES, timeRun, type Timed } from './commands.js';
import { besideBaseline, withHealth, type Job } from './job.js';
import { timePeer } from './peer.js';

const angleOf = (result: Result): string =>
  withHealth(`${result.measures.lastStableAngle}° to ${result.measures.firstCollapseAngle}°`, result);

const walls = new Map<string, Timed<Result>>();

/** Each is run once, however many jobs need it. */
function timeWall(specimen: string, engine: string): Timed<Result> {
  const key = `${specimen} ${engine}`;
  if (!walls.has(key)) walls.set(key, timeRun('tilt-wall', '--set', `specimen=${specimen}`, '--engine', engine));
  return walls.get(key)!;
}

const TIMES_THE_PEER: Record<string, number> = { rapier: 15, bullet: 3 };

/** The time to wall S1's collapse angle, beside the peer. */
export const s1: Job = async (folder) => {
  const peer = await timePeer(folder);
  if (!peer) return [];
  return ENGINES.map((engine) => {
    const { seconds, output } = timeWall('S1', engine);
    return {
      name: `S1 on ${engine}`,
      ours: seconds,
      theirs: peer.seconds,
      beside: 'PyBullet',
      target: { faster: TIMES_THE_PEER[engine] },
      answer: `${angleOf(output)}; PyBullet: ${peer.collapseAngle.toFixed(2)}°`,
    };
  });
};

export const s42: Job = () => {
  const [wall, house] = ['S1', 'S42'].map((specimen) => timeWall(specimen, 'rapier'));
  const times = { ours: house.seconds, theirs: wall.seconds };
  return [{ name: 'S42 on rapier', ...times, beside: 'S1', target: { costlier: 15 }, answer: angleOf(house.output) }];
};

export const housner: Job = (folder) => [
  besideBaseline(folder, {
    name: 'housner on rapier',
    args: ['run', 'housner', '--engine', 'rapier'],
    faster: 2,
    repeats: 9,
    answerOf: (result) => withHealth(`first impact at ${result.measures.impactTimes![0].toFixed(4)} s`, result),
  }),
];

export const facade: Job = (folder) => [
  besideBaseline(folder, {
    name: 'facade',
    args: ['run', 'facade'],
    faster: 2,
    answerOf: (result) => withHealth(`${result.measures.brokenBonds!.length} bonds break`, result),
  }),
];

/** Wall S1 under each preset, to show how far `standard` is from `fine`. */
export function benchPresets(): string {
  const rows = ENGINES.flatMap((engine) =>
    ['draft', 'standard', 'fine'].map((preset) => {
      const { seconds, output } = timeRun('tilt-wall', '--engine', engine, '--preset', preset);
      return [engine, preset, angleOf(output), seconds.toFixed(1)];
    }),
  );
  return formatTable(['engine', 'preset', 'angle', 'time, s'], rows);
}
