import { GRAVITY } from '../../model/quantities.js';
import { POSITION, SPIN, STATE_STRIDE, VELOCITY } from '../../model/state.js';
import { standing, startTrial, within, type ConformanceCheck, type Specimen } from './trial.js';

const SLAB = standing([0.4, 0.4, 0.2]);
/** A block over a slab, with a gap of 5 mm, which it falls through in 0.032 s. */
const OVER_SLAB: Specimen['blocks'] = [
  { ...SLAB, name: 'slab' },
  { ...standing([0.2, 0.2, 0.2], 0.205), name: 'block' },
];

// Only the simulation gives a bond its force, so in a bare world a tied block falls through the other.
const ties: ConformanceCheck = {
  name: 'bonded blocks collide only once they are untied, and a snapshot remembers which are',
  needs: 'bonds',
  async run(engine) {
    const bonds: Specimen['bonds'] = [{ between: ['slab', 'block'], at: [0, 0, 0.2], normal: [0, 0, 1] }];
    using trial = await startTrial(engine, { blocks: OVER_SLAB, bonds });
    const { world } = trial;
    const fallFrom = (snapshot: Uint8Array): number => {
      world.restore(snapshot);
      world.setGravity([0, 0, -GRAVITY]);
      trial.run(0.1);
      return -trial.moved(1)[2];
    };
    const tied = world.save();
    world.untie!(0);
    const untied = world.save();
    return [
      within('fall while tied, m', fallFrom(tied), (GRAVITY * 0.1 ** 2) / 2, 0.003),
      within('fall once untied, m', fallFrom(untied), 0.005, 0.001),
    ];
  },
};

const comingAndGoing: ConformanceCheck = {
  name: 'a body that is taken out touches nothing, and comes back as a state has it',
  needs: 'fracture',
  async run(engine) {
    using trial = await startTrial(engine, { blocks: OVER_SLAB });
    const { world, state } = trial;
    const start = state.slice();
    world.bodies!.remove(0);
    trial.run(0.4);
    const fall = -trial.moved(1)[2];

    start.set([0.6, 0, 1], POSITION);
    start.set([1, 0, 0], VELOCITY);
    start.set([0, 0, 3], SPIN);
    world.bodies!.add(0, start);
    const time = trial.run(0.1);
    const flight = state.slice(0, STATE_STRIDE);
    trial.run(1);
    return [
      within('fall of the block that it carried, m', fall, 0.205, 0.002),
      within('its place along x, m', flight[POSITION], 0.6 + time, 1e-3),
      within('its height, m', flight[POSITION + 2], 1 - (GRAVITY * time ** 2) / 2, 0.003),
      within('its spin, rad/s', flight[SPIN + 2], 3, 0.01),
      within('its height once it has landed, m', state[POSITION + 2], 0.1, 0.005),
    ];
  },
};

export const BREAKING = [ties, comingAndGoing];
