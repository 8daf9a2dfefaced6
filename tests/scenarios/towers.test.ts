import { describe, expect, it } from 'vitest';
import { ENGINES, run } from '../simulation/run.js';
import { build } from './build.js';

describe.each(ENGINES)('on $name', (engine) => {
  const hit = (parameters, choices) => run(engine, build('brick-tower', { duration: 1.5, ...parameters }), choices);

  it('the brick tower takes its hit and stands, and a harder one fells it', async () => {
    const [usual, hard] = [await hit({}, { preset: 'draft' }), await hit({ speed: 10 }, { preset: 'draft' })];
    expect(usual.measures.fallen).toEqual(['sphere']);
    expect(usual.measures.maxRotation).toBeGreaterThan(0.1);
    expect([usual, hard].map(({ measures, health }) => [measures.collapsed, health.ok])).toEqual([
      [false, true],
      [true, true],
    ]);
  });

  it('a step of 0.05 s fells the brick tower', async () => {
    expect((await hit({}, { solver: { step: 0.05 } })).measures.collapsed).toBe(true);
  });

  it('a small plank tower stands whole, and falls toward its notch', async () => {
    const tower = (more) =>
      run(engine, build('plank-tower', { planks: 80, perCourse: 6, ...more }), { preset: 'draft' });
    const [whole, notched] = [await tower({ notch: 0, duration: 0.3 }), await tower({ duration: 0.6 })];
    expect(whole.measures).toMatchObject({ collapsed: false, debrisFootprint: 0 });
    expect(notched.measures.fallenMassShare).toBeGreaterThan(0.7);
    const { origin, cell, depths } = notched.measures.debrisMap;
    expect(origin[0] + cell * depths[0].length).toBeGreaterThan(-origin[0]);
    expect([whole, notched].flatMap(({ health }) => health.warnings)).toEqual([]);
  });
});

it('the plank tower has 3000 planks', () => {
  expect(build('plank-tower').blocks).toHaveLength(3000);
});
