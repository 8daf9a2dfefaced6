import type { Experiment } from '../model/experiment.js';
import { stageOf } from '../simulation/stage.js';
import { findBearings } from '../theory/bearings.js';
import { DEFAULT_SIDES, solveLimit } from '../theory/limit.js';
import { UnsolvedError } from '../theory/linear-program.js';
import type { Reference } from './comparison.js';

export type Bound = Reference | { readonly omitted: string };

/** s. A comparison must not wait long for it. */
const TIME_LIMIT = 90;

export async function upperBound(experiment: Experiment): Promise<Bound> {
  const { scene } = stageOf(experiment);
  const azimuth = experiment.loading.kind === 'tilt' ? experiment.loading.azimuth : 0;
  const joints = findBearings(scene);
  const seated = new Set(joints.flatMap(({ bodies }) => bodies));
  const loose = scene.bodies.find(({ motion }, id) => motion === 'free' && !seated.has(id));
  if (loose) return { omitted: `"${loose.name}" touches nothing` };
  try {
    const options = { azimuth, sides: DEFAULT_SIDES, timeLimit: TIME_LIMIT };
    const { stable, collapseAngle } = await solveLimit(experiment, scene, joints, options);
    if (collapseAngle === null) return { omitted: 'by limit analysis, no tilt brings it down' };
    const note = stable
      ? 'It takes narrow gaps as closed, and lets joints wedge as they slide.'
      : 'By limit analysis it does not stand on the level.';
    return { measure: 'collapseAngle', value: collapseAngle, kind: 'upper bound', source: 'limit analysis', note };
  } catch (error) {
    if (error instanceof UnsolvedError) return { omitted: error.message };
    throw error;
  }
}
