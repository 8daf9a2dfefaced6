import { unitOfColumn } from '../formats/history-csv.js';
import { InputError } from '../model/errors.js';
import type { Experiment } from '../model/experiment.js';
import { stageOf } from '../simulation/stage.js';

const PLACE = 'measured.history.of';

/** A measured curve needs its column in the history, so its block is tracked, after those that are already. */
export function trackMeasuredBlock(experiment: Experiment): Experiment {
  const column = experiment.measured?.history?.of;
  if (column === undefined) return experiment;
  const loading = { tilt: 'tilt', push: 'push', ground: 'shake' }[column.split('.')[0]];
  const block = /^(.+)\.([xyz]|rotation[XYZ])$/.exec(column)?.[1];
  if (!unitOfColumn(column) || (!block && loading && loading !== experiment.loading.kind))
    throw new InputError(`${PLACE}: this run has no column "${column}". Give one such as pier.rotationY or pier.x.`);
  if (!block || experiment.track?.includes(block)) return experiment;
  const { scene, find } = stageOf(experiment);
  const { bodies, tracked } = scene;
  const id = find(block, PLACE);
  return tracked.includes(id)
    ? experiment
    : { ...experiment, track: [...tracked, id].map((each) => bodies[each].name) };
}
