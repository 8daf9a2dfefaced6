import type { Rig } from '../rig.js';
import { startsTilted, type Stage } from '../stage.js';
import { RestWatch, type Vitals } from '../vitals.js';
import { smoothStep } from './loading-run.js';

/** In beats. */
const SETTLE = 1;
/** Gravity is full after this share of the time, and the structure is watched in the last stretch. */
const RISE_SHARE = 0.5;
const WATCHED_SHARE = 0.2;

/** A block that is let go from a tilt would start to fall while gravity rose, so it gets no settling by default. */
export function settleTime(stage: Stage): number {
  const { loading } = stage.experiment;
  return loading.settle ?? (loading.kind === 'rest' || startsTilted(stage) ? 0 : SETTLE * stage.beat);
}

/** Raises gravity smoothly, and ends at t = 0. */
export async function settle(rig: Rig, pause: () => Promise<void>, beforeStep?: () => void): Promise<Vitals> {
  const { scene, settings } = rig.setup;
  const steps = Math.round(settleTime(rig.setup) / settings.step);
  rig.tally.time = -steps * settings.step;
  let watch: RestWatch | undefined;
  for (let i = 1; i <= steps; i++) {
    const share = smoothStep(i / (RISE_SHARE * steps));
    if (i > (1 - WATCHED_SHARE) * steps) watch ??= new RestWatch(rig, steps - i + 1);
    beforeStep?.();
    rig.advance([0, 0, -share * scene.gravity], share);
    watch?.afterStep();
    if (rig.isDueToPause) await pause();
  }
  rig.tally.time = 0;
  return watch?.vitals() ?? {};
}
