import { debrisRequestOf } from '../../model/debris.js';
import type { Result } from '../../model/result.js';
import { spacesIn } from '../../simulation/debris/rubble.js';
import { stageOf } from '../../simulation/stage.js';
import { poseOf } from '../stage/stage.js';
import { NO_VOID, SURVIVABLE, TIGHT, type VoidField } from './void-field.js';

/** A result lists its voids but does not hold their shapes, so they are found again in the run's last poses. */
export function findVoidField({ experiment, measures }: Result, poses: ArrayLike<number>): VoidField | undefined {
  const request = debrisRequestOf(experiment);
  if (!request || !measures.voids?.length) return undefined;
  const { grid, ids } = spacesIn(stageOf(experiment), request, (id) => poseOf(poses, id));
  const survivable = new Set(measures.voids.filter(({ personFits }) => personFits).map(({ id }) => id));
  const runs: number[] = [];
  for (let from = 0, to = 1; from < ids.length; from = to++) {
    while (to < ids.length && ids[to] === ids[from]) to++;
    runs.push(!ids[from] ? NO_VOID : survivable.has(ids[from]) ? SURVIVABLE : TIGHT, to - from);
  }
  return { origin: grid.origin, cell: grid.cell, size: grid.size, runs };
}
