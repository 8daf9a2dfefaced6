import { formatNumber, formatTable } from '../cli/table.js';
import { ENGINES, timeRun } from './commands.js';
import { timePeer } from './peer.js';

/** The time to a wall's collapse angle, as whole commands, beside the peer. */
export async function benchWalls(folder: string): Promise<string> {
  const peer = await timePeer(folder);
  const rows = peer ? [['S1', 'PyBullet', peer.collapseAngle.toFixed(2), peer.seconds.toFixed(1), '']] : [];
  const seconds = new Map<string, number>();
  const cases = [...ENGINES.map((engine) => ['S1', engine]), ['S42', 'rapier']];
  for (const [wall, engine] of cases) {
    const run = timeRun('tilt-wall', '--set', `specimen=${wall}`, '--engine', engine);
    seconds.set(`${wall} ${engine}`, run.seconds);
    const ratio =
      wall === 'S1'
        ? peer && `${formatNumber(peer.seconds / run.seconds, 3)} times as fast as PyBullet`
        : `${formatNumber(run.seconds / seconds.get(`S1 ${engine}`)!, 3)} times as long as S1`;
    const { measures, health } = run.output;
    rows.push([
      wall,
      engine,
      `${measures.collapseAngle}${health.ok ? '' : ' (sick)'}`,
      run.seconds.toFixed(1),
      ratio ?? '',
    ]);
  }
  return formatTable(['wall', 'engine', 'angle, °', 'time, s', ''], rows);
}

/** Wall S1 under each preset, to show how far `standard` is from `fine`. */
export function benchPresets(): string {
  const rows = ENGINES.flatMap((engine) =>
    ['draft', 'standard', 'fine'].map((preset) => {
      const { seconds, output } = timeRun('tilt-wall', '--engine', engine, '--preset', preset);
      return [engine, preset, String(output.measures.collapseAngle), seconds.toFixed(1)];
    }),
  );
  return formatTable(['engine', 'preset', 'angle, °', 'time, s'], rows);
}
