import { describe, expect, it } from 'vitest';
import { experimentSchema } from '../../model/experiment.js';
import { findReferences } from '../../validation/references.js';
import { build } from '../scenarios/build.js';

const ofScenario = (name, parameters = {}, changes = {}) =>
  findReferences({ ...build(name, parameters), ...changes }, { name, parameters });
const ofFile = (keys) =>
  findReferences(experimentSchema.parse({ materials: { stone: { density: 2000, friction: 2 } }, ...keys }));
const pick = ({ references }, measure, kind) => references.find((r) => r.measure === measure && r.kind === kind);
const sine = { sine: { acceleration: (2 * 9.81) / 2.5, frequency: 1.5 } };

describe('theory, found from the experiment', () => {
  it.each(['box', 'hull', 'mesh'])('knows a released %s', async (shape) => {
    const found = await ofScenario('housner', { shape });
    expect(pick(found, 'impactTimes', 'theory').value[2]).toBeCloseTo(1.014571, 5);
    expect(pick(found, 'impactTimes', 'theory').note).toBeUndefined();
    expect(found.curves[0].column.name).toBe('block.rotationY');
    expect(found.curves[0].column.values[0]).toBeCloseTo(13.2825, 3);
  });

  it('knows a block on a fixed base that is shaken along y', async () => {
    const found = await ofFile({
      ground: 'none',
      blocks: [
        { box: [5, 5, 1], at: [3, 0, 0.5], fixed: true },
        { name: 'pier', box: [3, 1, 2.5], at: [3, 1, 2.25] },
      ],
      loading: { kind: 'shake', y: sine, duration: 10 },
    });
    expect(pick(found, 'maxRotation', 'theory').value).toBeCloseTo(7.556, 2);
    expect(found.curves[0].column.name).toBe('pier.rotationX');
    expect(found.curves[0].column.values.find((value) => value)).toBeGreaterThan(0);
  });

  it('says when the block would slip', async () => {
    const found = await ofScenario('forced-rocking', { friction: 0.2 });
    expect(pick(found, 'maxRotation', 'theory').note).toMatch(/at 0.2 the block slips/);
  });

  it.each([
    ['shaken both ways', [{}], { x: sine, y: sine }],
    ['askew', [{ rotate: [0, 0, 30] }], { x: sine }],
    ['not alone', [{}, { at: [5, 0, 1.25] }], { x: sine }],
    ['beside a wall', [{}, { at: [1.1, 0, 1.25], fixed: true }], { x: sine }],
  ])('offers none for a block that is %s', async (_, changes, signals) => {
    const blocks = changes.map((change) => ({ box: [1, 2, 2.5], at: [0, 0, 1.25], ...change }));
    const found = await ofFile({ blocks, loading: { kind: 'shake', duration: 1, ...signals } });
    expect(found).toEqual({ references: [], curves: [] });
  });

  it('gives the closed forms of a slope and a column', async () => {
    const angle = async (...scenario) => pick(await ofScenario(...scenario), 'collapseAngle', 'theory').value;
    expect(await angle('slope', { azimuth: 37 })).toBeCloseTo(33.82, 2);
    expect(await angle('column', { scale: 100 })).toBeCloseTo(3.892, 3);
    expect(await angle('column', { azimuth: 90 })).toBeCloseTo((Math.atan(80 / 588) * 180) / Math.PI, 6);
  });
});

describe('published values, found from the scenario', () => {
  it("gives a cell of Peña's table, and none off the table", async () => {
    const cell = { frequency: 3.3, displacement: 0.006 };
    expect(pick(await ofScenario('pena', cell), 'maxRotation', 'laboratory').value).toBe(1.42);
    expect(pick(await ofScenario('pena', { ...cell, specimen: 1 }), 'maxRotation', 'laboratory')).toBeUndefined();
  });

  it('drops them when the loading is replaced', async () => {
    const loading = { kind: 'rest', duration: 1 };
    expect((await ofScenario('tilt-wall', {}, { loading })).references).toEqual([]);
  });

  it("gives Ochsendorf's growth of the span", async () => {
    const found = await ofScenario('arch', { voussoirs: 16, radius: 0.22, thicknessRatio: 50 / 220, test: 'spread' });
    expect(pick(found, 'collapseDisplacement', 'laboratory').value).toBeCloseTo(0.06, 3);
  });
});

it("puts the user's own values and curve first", async () => {
  const history = { of: 'block.rotationY', times: [0, 1], values: [13, 2], metric: 'curve' };
  const { references, curves } = await ofScenario('housner', {}, { measured: { maxRotation: 13, history } });
  expect(references[0]).toMatchObject({ measure: 'maxRotation', value: 13, kind: 'measured' });
  expect(curves[0]).toMatchObject({ kind: 'measured', column: { name: 'block.rotationY', unit: '°' } });
});
