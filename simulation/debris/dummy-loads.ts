import type { DummyOutcome } from '../../model/dummy.js';
import type { BodyId } from '../../model/scene.js';
import { POSITION, vectorIn, type Contact, type Frame, type Observer } from '../../model/state.js';
import { addScaled, length, subtract, ZERO } from '../../model/vector.js';
import type { Rig } from '../rig.js';

/** s. Rigid bodies stop in one step, so the force of a blow means nothing until it is spread over a stated time. */
const BLOW_TIME = 0.05;
/** Of a dummy's weight. Less than this is the rounding of its own contacts. */
const NEGLIGIBLE = 1e-3;

/** Follows the force that squeezes each dummy, step by step. */
export class DummyLoads implements Observer {
  readonly interval: number;
  private readonly ids: ReadonlySet<BodyId>;
  /** For each dummy: the loads of the latest steps, in a ring, and their mean. */
  private readonly tracks: { recent: Float64Array; mean: number; peak: number; peakTime: number }[];
  private seen = 0;

  constructor(private readonly rig: Rig) {
    const { dummies, settings } = rig.setup;
    this.interval = settings.step;
    this.ids = new Set(dummies);
    this.tracks = dummies.map(() => ({
      recent: new Float64Array(rig.stepsIn(BLOW_TIME)),
      mean: 0,
      peak: 0,
      peakTime: 0,
    }));
  }

  onFrame({ time }: Frame): void {
    const contacts = this.rig.world.contacts(this.ids);
    this.tracks.forEach((track, i) => {
      const { recent } = track;
      const load = squeeze(this.rig.setup.dummies[i], contacts);
      if (this.seen === 0) recent.fill((track.mean = load));
      track.mean += (load - recent[this.seen % recent.length]) / recent.length;
      recent[this.seen % recent.length] = load;
      if (track.mean > track.peak) [track.peak, track.peakTime] = [track.mean, time];
    });
    this.seen++;
  }

  outcomes(): DummyOutcome[] {
    const { scene, scale, dummies } = this.rig.setup;
    return this.tracks.map(({ mean, peak, peakTime }, i) => {
      const { name, pose, mass } = scene.bodies[dummies[i]];
      const at = vectorIn(this.rig.state, dummies[i], POSITION);
      const felt = (load: number): number => (load > NEGLIGIBLE * mass * scale.gravity ? load : 0);
      return {
        name,
        at,
        moved: length(subtract(at, pose.position)),
        peakLoad: felt(peak),
        peakTime: felt(peak) ? peakTime : null,
        finalLoad: felt(mean),
      };
    });
  }
}

/**
 * The part of the normal forces on a body that cancel each other: none as it lies on a floor, and a slab's weight
 * when that lies on it. Friction is left out, since not every engine reports it.
 */
function squeeze(body: BodyId, contacts: readonly Contact[]): number {
  let [sum, resultant] = [0, ZERO];
  for (const { bodies, normal, normalForce } of contacts) {
    if (!bodies.includes(body)) continue;
    sum += normalForce;
    resultant = addScaled(resultant, normal, bodies[1] === body ? normalForce : -normalForce);
  }
  return (sum - length(resultant)) / 2;
}
