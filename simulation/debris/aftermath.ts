import type { DebrisMeasures } from '../../model/debris.js';
import type { Observer } from '../../model/state.js';
import type { Rig } from '../rig.js';
import { DummyLoads } from './dummy-loads.js';

export interface Aftermath {
  readonly observers: readonly Observer[];
  /** Once the run is over. */
  measures(): DebrisMeasures;
}

/** Follows the dummies through a run, and then measures what is left. */
export function watchAftermath(rig: Rig): Aftermath {
  const loads = new DummyLoads(rig);
  return {
    observers: rig.setup.dummies.length > 0 ? [loads] : [],
    measures: () => (rig.setup.dummies.length > 0 ? { dummies: loads.outcomes() } : {}),
  };
}
