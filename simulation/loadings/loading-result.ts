import type { DebrisMeasures } from '../../model/debris.js';
import type { JointsWanted, PosedJoints } from '../../model/joint-result.js';
import type { History, Measures } from '../../model/result.js';
import type { Observer } from '../../model/state.js';
import type { Readings } from '../health.js';
import type { Totals } from '../step.js';

/** What goes on beside a run, and never changes its result. */
export interface Watchers {
  readonly observers: readonly Observer[];
  readonly joints?: JointsWanted;
  readonly dropsHistory?: boolean;
  /** Reports the share that is done, and gives the thread a chance to see an abort. */
  pause(share: number): Promise<void>;
}

/** What a loading hands back. */
export interface LoadingResult {
  readonly measures: Omit<Measures, 'maxDisplacement' | 'maxRotation'>;
  readonly debris?: DebrisMeasures;
  readonly history: History;
  /** Where they were wanted. */
  readonly joints?: PosedJoints[];
  readonly totals: Totals;
  readonly readings: Readings;
  readonly steps: number;
  /** Why it stopped early, if it did. */
  readonly divergence?: string;
}

export const smoothStep = (share: number): number => (share >= 1 ? 1 : share * share * (3 - 2 * share));
