import { expect, it } from 'vitest';
import { ENGINES, G, run } from '../simulation/run.js';
import { build } from './build.js';

const [bullet, rapier] = ENGINES;
const check = ({ health }, name) => health.checks.find((each) => each.name === name);

it.each([
  ['domino-house', {}, rapier],
  ['facade', { storeys: 2 }, bullet],
])('%s stands under its own weight, on supports that carry it', async (name, parameters, engine) => {
  const structure = { ...build(name, parameters), debris: undefined };
  const result = await run(engine, { ...structure, loading: { kind: 'rest', duration: 0.05 } });
  expect(result.measures.brokenBonds).toEqual([]);
  expect(result.measures.collapsed).toBe(false);
  expect(check(result, 'reaction').value).toBeLessThan(1e-3);
  expect(result.health.warnings).toEqual([]);
});

it('shakes a house down from the feet of its columns, and finds its dummies', async () => {
  const { measures, health } = await run(bullet, build('domino-house', { storeys: 1 }));
  expect(measures.brokenBonds[0]).toMatchObject({ between: ['ground', expect.any(String)], mode: 'bending' });
  expect(measures.brokenBonds[0].time).toBeGreaterThan(0);
  expect(measures.fallenMassShare).toBeGreaterThan(0.9);
  expect(measures.dummies.map(({ name }) => name)).toEqual(['standing1', 'lying1']);
  expect(health.warnings).toEqual([]);
});

it('pushes a facade over, with no less than the force that its weight needs', async () => {
  const result = await run(bullet, build('facade', { storeys: 1, velocity: 0.2, rise: 6, duration: 6.5 }));
  const weight = 1800 * G * 0.6 * (11.2 * 3.5 - 3 * 1.6 * 2);
  // The bars' top edges are 1.85 m up.
  expect(result.measures.peakForce).toBeGreaterThan((weight * 0.3) / 1.85);
  expect(result.measures.collapsed).toBe(true);
  expect(result.measures.brokenBonds[0].time).toBeGreaterThan(0);
  expect(check(result, 'energy').value).toBeLessThan(0.02);
  expect(check(result, 'ground').value).toBe(0);
});
