import { describe, expect, it } from 'vitest';
import { ENGINES, G, plan, run, standing } from '../run.js';

const QUICK = { preset: 'draft', solver: { step: 0.001 } };
const lying = (more = {}) => ({ at: [0, 0, 0], posture: 'lying', ...more });
/** Of a dummy of 1.75 m. */
const CHEST = 0.13 * 1.75;

describe.each(ENGINES)('a dummy on $name', (engine) => {
  const fall = (blocks, dummies, duration, more = {}) =>
    run(engine, { blocks, dummies, loading: { kind: 'rest', duration }, debris: { voids: false }, ...more }, QUICK);

  it('bears the weight of a slab that lies on it, and none in the open', async () => {
    const slab = standing([0.6, 0.6, 0.2], CHEST, { mass: 150 });
    const { measures, health } = await fall([slab], [lying(), { name: 'bystander', at: [3, 0, 0] }], 0.5);
    const [under, bystander] = measures.dummies;
    expect(under.finalLoad / (150 * G)).toBeCloseTo(1, 1);
    expect(bystander).toMatchObject({ name: 'bystander', peakLoad: 0, peakTime: null, finalLoad: 0, crushed: false });
    expect(bystander.moved).toBeLessThan(1e-3);
    expect(health.warnings).toEqual([]);
  });

  it('takes the momentum of a blow, spread over 0.05 s', async () => {
    const [mass, drop] = [40, 0.5];
    const { measures } = await fall([standing([0.3, 0.3, 0.2], CHEST + drop, { mass })], [lying()], 0.5);
    const [{ peakLoad, peakTime }] = measures.dummies;
    expect(Math.abs(peakLoad / (mass * (Math.sqrt(2 * G * drop) / 0.05 + G)) - 1)).toBeLessThan(0.1);
    expect(Math.abs(peakTime - Math.sqrt((2 * drop) / G) - 0.025)).toBeLessThan(0.03);
  });

  it.each(['lying', 'standing'])('gives way when %s under 30 t, which neither stop nor bounce', async (posture) => {
    const slab = standing([8, 8, 0.25], 2.5, { name: 'slab', mass: 30_000 });
    const { measures, health, column } = await fall([slab], [lying({ posture })], 1);
    expect(measures.dummies).toMatchObject([{ crushed: true, crushedBy: ['slab'], finalLoad: null }]);
    expect(measures.dummies[0].peakLoad).toBeGreaterThan(30_000);
    expect(measures.dummies[0].at[2]).toBeGreaterThan(0.05);
    expect(column('slab.z').at(-1)).toBeCloseTo(-2.5, 1);
    expect(health.warnings).toEqual([]);
  });

  it('falls to the floor of a void, and is no fallen block', async () => {
    const fixed = [
      { box: [3, 2, 0.1], at: [0, 0, 1.05], fixed: true },
      { name: 'pier', box: [0.5, 0.5, 0.5], at: [4, 0, 0.25] },
    ];
    const dummies = [lying({ at: [0, 0, 0.6] }), lying({ at: [0, 0, 1.2] })];
    const { measures, freeBlocks } = await fall(fixed, dummies, 0.6, { debris: undefined });
    expect(measures.dummies.map((dummy) => dummy.void)).toEqual([1, null]);
    expect(measures.dummies[0].moved).toBeCloseTo(0.6, 2);
    expect({ ...measures, freeBlocks }).toMatchObject({ collapsed: false, fallen: [], freeBlocks: 1, debrisReach: 0 });
    expect(measures.maxDisplacement).toBeLessThan(1e-3);
  });

  it('leaves the default settings alone, and may not start inside a block', () => {
    const blocks = [standing([1, 1, 1])];
    expect(plan(engine, { blocks, dummies: [{ at: [0, 0, 1] }] }).settings).toEqual(plan(engine, { blocks }).settings);
    expect(() => plan(engine, { blocks, dummies: [{ at: [0, 0, 0] }] })).toThrow(/overlap.*"dummy1"/);
  });
});
