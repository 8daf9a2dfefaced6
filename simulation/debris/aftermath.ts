import { debrisRequestOf, type DebrisMeasures } from '../../model/debris.js';
import type { Observer } from '../../model/state.js';
import type { Rig } from '../rig.js';
import { DummyLoads } from './dummy-loads.js';
import { measureRubble } from './rubble.js';

export interface Aftermath {
  readonly observers: readonly Observer[];
  /** Once the run is over. */
  measures(): DebrisMeasures;
}

/** Follows the dummies through a run, and then measures what is left. */
export function watchAftermath(rig: Rig): Aftermath {
  const request = debrisRequestOf(rig.setup.experiment);
  const loads = rig.setup.dummies.length > 0 ? new DummyLoads(rig) : undefined;
  return {
    observers: loads ? [loads] : [],
    measures: () => (request ? measureRubble(rig.setup, request, rig.state, loads?.outcomes()) : {}),
  };
}
