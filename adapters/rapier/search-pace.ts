import type { RapierSettings } from './settings.js';

/** How a step looks for contacts: in all pairs that have moved or turned, only in those that have moved, or not at all. */
export type Search = 'full' | 'moved' | 'none';

/** Of the distance after which a pair's contact is found again: no corner moves farther without a search. */
const UNSEEN_SHARE = 0.1;

/** Where a step is far shorter than the contacts need, as it is for bonds, this spares most steps the search for them. */
export class SearchPace {
  /** The steps since the last full search, and how far a corner may have moved since the last of any kind, m. */
  readonly memory = new Float64Array(2);

  constructor(
    private readonly settings: RapierSettings,
    /** Of any corner, m/s. */
    private readonly topSpeed: () => number,
  ) {}

  /** Call once before each step. */
  next(): Search {
    const { memory } = this;
    const { reuseSteps, contactReuse, predictionDistance } = this.settings.rapier;
    const isDue = memory[0] === 0;
    memory[0] = (memory[0] + 1) % reuseSteps;
    if (!isDue) memory[1] += this.topSpeed() * this.settings.step;
    if (!isDue && memory[1] < UNSEEN_SHARE * Math.min(contactReuse, predictionDistance)) return 'none';
    memory[1] = 0;
    return isDue ? 'full' : 'moved';
  }

  /** Call when bodies may collide that could not before, or the reverse. */
  interrupt(): void {
    this.memory[1] = Infinity;
  }
}
