import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import rapier from '../../adapters/rapier/index.js';
import { POSITION, STATE_STRIDE } from '../../model/state.js';
import { hold } from '../../simulation/loadings/hold.js';
import { Pace } from '../../simulation/loadings/pace.js';
import { openWorld } from '../../simulation/open-world.js';
import { Rig } from '../../simulation/rig.js';
import { stageOf } from '../../simulation/stage.js';
import { plan, run, standing } from './run.js';

const TILT = { kind: 'tilt' };
const column = (count) => Array.from({ length: count }, (_, i) => standing([0.03, 0.03, 0.03], 0.03 * i));

describe('creep', () => {
  /** The first beat at which a column whose top moves at these rest speeds counts as creeping. */
  function creepsAfter(courses, speedAt) {
    const { experiment, settings } = plan(rapier, { blocks: column(courses), loading: TILT });
    const rig = new Rig({ ...stageOf(experiment), settings }, undefined);
    const pace = new Pace(rig);
    const window = pace.windowSteps * settings.step;
    for (let beats = 0.125; beats <= 20; beats += 0.125) {
      rig.tally.time += window;
      rig.state[STATE_STRIDE * (courses - 1) + POSITION] += speedAt(beats) * rig.setup.restSpeed * window;
      pace.measure(rig.setup.free, true);
      if (pace.isCreeping) return beats;
    }
    return undefined;
  }
  const wavering = (speed) => (beats) => speed * (1 + 0.2 * Math.sin(5 * beats));

  it('is a slow motion of a tall structure that neither grows nor dies away', () => {
    expect(creepsAfter(45, wavering(8))).toBeLessThan(5);
  });

  it.each([
    ['gains speed, however slowly', 45, (beats) => 8 + 0.01 * beats],
    ['is coming to rest', 45, (beats) => 8 * Math.exp(-beats / 4)],
    ['is too fast for rounding', 45, wavering(30)],
    ['a low structure makes, where rounding is slight', 3, wavering(2)],
  ])('is not a motion that %s', (_, courses, speedAt) => {
    expect(creepsAfter(courses, speedAt)).toBeUndefined();
  });
});

describe('the schedule of holds', () => {
  // Heavy damping lets holds pass well above the limit, so one proof after another falls.
  const cascade = {
    materials: { stone: { density: 2000, friction: 0.6, damping: 60 } },
    blocks: [standing([0.03, 0.03, 0.03])],
    collapse: { displacement: 0.001 },
    loading: TILT,
  };
  const essence = ({ measures, health, cost, column }) => [measures, health, cost.steps, column('time')];

  it.each([0, 150])('gives the same result with a second thread that takes %s ms longer', async (delay) => {
    const { experiment, settings } = plan(rapier, cascade);
    const setup = { ...stageOf(experiment), settings };
    const proofs = [];
    const holds = {
      prepare() {},
      async start(task) {
        if (task.aim !== 'proof') return undefined;
        proofs.push(task.angle);
        using world = await openWorld(rapier, setup);
        const rig = new Rig(setup, world);
        rig.restore(task.from);
        await setTimeout(delay);
        return await hold(rig, task, async () => {});
      },
    };
    expect(essence(await run(rapier, cascade, {}, { holds }))).toEqual(essence(await run(rapier, cascade)));
    expect(proofs.some((angle, i) => angle < proofs[i - 1])).toBe(true);
  });
});
