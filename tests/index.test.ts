import { expect, it } from 'vitest';
import * as dryjoint from '../index.js';

it('exports only what it promises', () => {
  expect(Object.keys(dryjoint).sort()).toEqual(['InputError', 'simulate']);
});

it('runs a scenario, or an experiment given as data', async () => {
  const { result } = await dryjoint.simulate('housner', { engine: 'bullet', set: { duration: 0.5 } });
  expect(result.measures.impactTimes[0]).toBeCloseTo(0.3653, 3);

  const materials = { stone: { density: 2000, friction: 0.6 } };
  const falling = { materials, blocks: [{ box: [1, 1, 1], at: [0, 0, 9] }], loading: { kind: 'rest', duration: 1 } };
  expect((await dryjoint.simulate(falling)).result.measures.maxDisplacement).toBeCloseTo(9.81 / 2, 2);
  await expect(dryjoint.simulate({ ...falling, blocks: [] })).rejects.toThrow(dryjoint.InputError);
});
