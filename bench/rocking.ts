import { formatTable } from '../cli/table.js';
import { median } from '../validation/metrics.js';
import { ENGINES, timeRun, timeScript } from './commands.js';

const REPEATS = 5;

/** Five seconds of free rocking as a whole command, beside a bare script that takes the same steps. */
export function benchRocking(): string {
  const rows = ENGINES.map((engine) => {
    const pairs = Array.from({ length: REPEATS }, () => {
      const ours = timeRun('housner', '--engine', engine);
      const { solver, cost } = ours.output;
      return { ours, bare: timeScript('bench/bare-rocking.js', engine, solver.step, solver.substeps, cost.steps) };
    });
    const [ours, bare] = (['ours', 'bare'] as const).map((side) => median(pairs.map((pair) => pair[side].seconds)));
    const { measures, cost } = pairs[0].ours.output;
    return [
      engine,
      measures.impactTimes![0].toFixed(5),
      cost.steps,
      ours.toFixed(2),
      bare.toFixed(2),
      (ours / bare).toFixed(2),
    ];
  });
  return formatTable(['engine', 'first impact, s', 'steps', 'command, s', 'bare script, s', 'ratio'], rows);
}
