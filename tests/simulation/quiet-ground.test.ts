import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BorneLoads } from '../../simulation/loadings/borne-loads.js';
import { ENGINES, G, run, standing, stone } from './run.js';

const DT = 0.002;
const samples = (duration, at) => ({
  samples: {
    quantity: 'acceleration',
    dt: DT,
    values: Array.from({ length: Math.round(duration / DT) + 1 }, (_, i) => at(i * DT)),
  },
});
const within = (time, from, length) => time > from - DT / 2 && time < from + length - DT / 2;
const tremor = (time) => 0.1 * G * Math.sin(4 * Math.PI * time);

const FRICTION = 0.2;
const slab = (x, more = {}) => ({
  materials: stone(FRICTION),
  blocks: [standing([1, 1, 0.4])],
  loading: { kind: 'shake', x, tail: 1, ...more },
});
/** Newmark's slide under a rectangular pulse, m. */
const slideOf = (level, length) => (G * (level - FRICTION) * level * length ** 2) / (2 * FRICTION);
const restingShare = ({ cost }) => (cost.restingSteps ?? 0) / cost.steps;

describe.each(ENGINES)('quiet ground on $name', (engine) => {
  it('is skipped, and a pulse after it slides a slab as far as Newmark has it', async () => {
    const record = samples(5.4, (time) => (time < 5 ? tremor(time) : within(time, 5, 0.3) ? 0.3 * G : 0));
    const [skipped, solved] = await Promise.all(
      [{}, { solveAtRest: true }].map((more) => run(engine, slab(record, more))),
    );
    expect(restingShare(skipped)).toBeGreaterThan(0.7);
    expect(restingShare(solved)).toBe(0);
    expect(skipped.cost.steps).toBe(solved.cost.steps);
    expect(skipped.measures.maxDisplacement / slideOf(0.3, 0.3)).toBeCloseTo(1, 1);
    expect(skipped.measures.maxDisplacement / solved.measures.maxDisplacement).toBeCloseTo(1, 3);
    expect(skipped.health.warnings).toEqual([]);
  });

  it('does not take a load for borne that was too brief to show its slip', async () => {
    const record = samples(3, (time) => (within(time, 1, 0.004) ? 0.22 * G : within(time, 2, 0.8) ? 0.21 * G : 0));
    const result = await run(engine, slab(record));
    expect(restingShare(result)).toBeGreaterThan(0.3);
    expect(result.measures.maxDisplacement / slideOf(0.21, 0.8)).toBeCloseTo(1, 1);
  });

  it('does not take a load for borne along one axis that it has borne along the other', async () => {
    const [x, y] = [0, 2].map((from) => samples(4, (time) => (within(time, from, 2) ? 1.8 * tremor(time) : 0)));
    const experiment = { blocks: [standing([0.6, 0.12, 1])], loading: { kind: 'shake', x, y, duration: 4 } };
    const [skipped, solved] = await Promise.all(
      [false, true].map((solveAtRest) =>
        run(engine, { ...experiment, loading: { ...experiment.loading, solveAtRest } }),
      ),
    );
    expect(restingShare(skipped)).toBeGreaterThan(0.2);
    expect(solved.measures.maxRotation).toBeGreaterThan(0.1);
    expect(skipped.measures.impactTimes[0]).toBeCloseTo(solved.measures.impactTimes[0], 2);
  });

  it('still shows the forces of each instant, and gives the same bits when it is watched', async () => {
    const experiment = slab(samples(3, tremor));
    const shears = [];
    const onFrame = ({ time, contacts }) =>
      shears.push([time, contacts.reduce((sum, { normal, frictionForce }) => sum + normal[2] * frictionForce[0], 0)]);
    const watched = await run(
      engine,
      experiment,
      {},
      { observers: [{ interval: 0.03, wantsContacts: true, onFrame }] },
    );
    const alone = await run(engine, experiment);
    expect(restingShare(alone)).toBeGreaterThan(0.7);
    expect([watched.measures, watched.health, watched.column('block1.x')]).toEqual([
      alone.measures,
      alone.health,
      alone.column('block1.x'),
    ]);
    const mass = 2000 * 0.4;
    for (const [time, shear] of shears) expect(shear / mass / G).toBeCloseTo(time < 3 ? tremor(time) / G : 0, 2);
  });

  it('is solved on an engine that does not offer to rest', async () => {
    const features = new Set([...engine.features].filter((feature) => feature !== 'resting'));
    expect(restingShare(await run({ ...engine, features }, slab(samples(2, tremor))))).toBe(0);
  });

  it('is solved where a block has damping, which can hold a slide to a crawl', async () => {
    const experiment = { ...slab(samples(2, tremor)), materials: { stone: { ...stone(FRICTION).stone, damping: 5 } } };
    expect(restingShare(await run(engine, experiment))).toBe(0);
  });
});

describe('the loads that are borne', () => {
  const slant = fc.integer({ min: -500, max: 500 }).map((thousandths) => thousandths / 1000);
  const loads = fc.array(fc.tuple(slant, slant), { minLength: 1, maxLength: 8 });
  const gravityOf = ([x, y]) => [G * x, G * y, -G];
  function borneOf(points) {
    const borne = new BorneLoads();
    for (const point of [[0, 0], ...points]) borne.add(gravityOf(point));
    return borne;
  }

  it('include every mix of those that were added', () => {
    const property = fc.property(loads, fc.array(fc.nat(9), { minLength: 8, maxLength: 8 }), (points, weights) => {
      const total = points.reduce((sum, _, i) => sum + weights[i], 1);
      const mix = [0, 1].map((axis) => points.reduce((sum, point, i) => sum + (point[axis] * weights[i]) / total, 0));
      return borneOf(points).has(gravityOf(mix));
    });
    fc.assert(property, { seed: 1 });
  });

  it('include none that reaches farther in some direction', () => {
    const property = fc.property(loads, fc.tuple(slant, slant), (points, [x, y]) => {
      const reach = Math.max(0, ...points.map((point) => point[0] * x + point[1] * y));
      return x * x + y * y <= 1.001 * reach || !borneOf(points).has(gravityOf([x, y]));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('include none with a downward part that has not been met', () => {
    const borne = borneOf([[0.1, 0]]);
    expect([-G, -0.9 * G, -1.1 * G, 0, G].map((z) => borne.has([0, 0, z]))).toEqual([true, false, false, false, false]);
  });
});
