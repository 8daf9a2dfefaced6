import { formatNumber, formatTable } from '../cli/table.js';
import { ENGINES, timeRun } from './commands.js';
import { timePeer } from './peer.js';

/** The time to a wall's collapse angle, as whole commands, beside the peer. */
export async function benchWalls(folder: string): Promise<string> {
  const peer = await timePeer(folder);
  const rows = peer
    ? [['S1', 'PyBullet', 'best known', peer.collapseAngle.toFixed(2), peer.seconds.toFixed(1), '']]
    : [];
  const seconds = new Map<string, number>();
  const cases = [
    ...ENGINES.flatMap((engine) => ['draft', 'standard', 'fine'].map((preset) => ['S1', engine, preset])),
    ['S42', 'rapier', 'standard'],
  ];
  for (const [wall, engine, preset] of cases) {
    const run = timeRun('tilt-wall', '--set', `specimen=${wall}`, '--engine', engine, '--preset', preset);
    seconds.set(`${wall} ${engine} ${preset}`, run.seconds);
    const ratio =
      wall === 'S1'
        ? peer && `${formatNumber(peer.seconds / run.seconds, 3)} times as fast as PyBullet`
        : `${formatNumber(run.seconds / seconds.get(`S1 ${engine} ${preset}`)!, 3)} times as long as S1`;
    const { measures, health } = run.output;
    rows.push([
      wall,
      engine,
      preset,
      `${measures.collapseAngle}${health.ok ? '' : ' (sick)'}`,
      run.seconds.toFixed(1),
      ratio ?? '',
    ]);
  }
  return formatTable(['wall', 'engine', 'settings', 'angle, °', 'time, s', ''], rows);
}
