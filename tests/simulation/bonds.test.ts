import { describe, expect, it } from 'vitest';
import { beams } from '../../scenarios/beams.js';
import { cantilever } from '../../scenarios/cantilever.js';
import { housner } from '../../scenarios/housner.js';
import { stageOf } from '../../simulation/stage.js';
import { Simulation } from '../../simulation/step.js';
import { degrees, ENGINES, G, plan, run, standing, stone } from './run.js';

const built = (scenario, parameters) => scenario.build(scenario.parameters.parse(parameters));
const modes = ({ measures }) => measures.brokenBonds.map(({ mode }) => mode);
const named = ({ measures }, name) => measures.bondForces.find((bond) => bond.name === name);
const brief = { kind: 'rest', duration: 0.1 };
const WEIGHT = 100 * G;

/** 100 kg, with its centre at a place, on one bond to the world at [0, 0, 2]. */
const onOneBond = (at, bond, more = {}) => ({
  ground: 'none',
  blocks: [{ name: 'mass', box: [0.2, 0.2, 0.2], at, mass: 100, ...more }],
  bonds: [{ name: 'bond', between: ['ground', 'mass'], at: [0, 0, 2], ...bond }],
  loading: brief,
});

describe.each(ENGINES)('bonds on $name', (engine) => {
  it('keeps twenty blocks from colliding with the one that they are bonded into, and lets each land once it breaks', async () => {
    const row = (z) =>
      Array.from({ length: 20 }, (_, i) => ({ name: `b${i}`, box: [0.1, 0.1, 0.1], at: [0.2 * i, 0, z] }));
    const bondedAt = (z, limits) => ({
      blocks: [{ name: 'bed', box: [4.2, 0.4, 0.2], at: [1.9, 0, 0.1], fixed: true }, ...row(z)],
      bonds: row(z).map(({ name, at }) => ({ between: ['bed', name], at, normal: [0, 0, 1], limits })),
      track: row(z).map(({ name }) => name),
      loading: { kind: 'rest', duration: 0.3 },
    });
    const sunk = await run(engine, bondedAt(0.2));
    for (const { normal } of sunk.measures.bondForces) expect(normal / (2 * G)).toBeCloseTo(-1, 2);
    const dropped = await run(engine, bondedAt(0.26, { compression: G }));
    expect(modes(dropped)).toHaveLength(20);
    for (const { name } of row(0)) expect(dropped.column(`${name}.z`).at(-1)).toBeCloseTo(-0.01, 3);
  });

  const loads = [
    ['tension', WEIGHT, (limits) => built(cantilever, { arm: 0, duration: 0.1, ...limits })],
    ['shear', WEIGHT, (limits) => built(cantilever, { arm: 0.5, duration: 0.1, bending: WEIGHT, ...limits })],
    ['bending', 0.05 * WEIGHT, (limits) => built(cantilever, { arm: 0.05, duration: 0.1, ...limits })],
    ['bending', 7 * WEIGHT, (limits) => built(cantilever, { arm: 7, duration: 0.1, ...limits })],
    ['compression', WEIGHT, (limits) => onOneBond([0, 0, 2.1], { normal: [0, 0, 1], limits })],
    ['torsion', 0.5 * WEIGHT, (limits) => onOneBond([1, 0.5, 2], { normal: [1, 0, 0], limits })],
  ];
  it.each(loads)(
    'holds %s of %d at a limit 5 per cent above it, and breaks at one 5 below, at any step',
    async (mode, load, build) => {
      for (const step of [0.0005, 0.004]) {
        const held = await run(engine, build({ [mode]: 1.05 * load }), { solver: { step } });
        expect(modes(held)).toEqual([]);
        expect(held.measures.bondForces[0].peakUse).toBeCloseTo(1 / 1.05, 2);
        expect(held.health.warnings).toEqual([]);
        expect(modes(await run(engine, build({ [mode]: 0.95 * load }), { solver: { step } }))).toEqual([mode]);
      }
    },
  );

  it('carries 100 kg on an arm of a gram without sagging', async () => {
    const result = await run(
      engine,
      {
        blocks: [
          { name: 'arm', box: [1, 0.05, 0.05], at: [0.5, 0, 2], mass: 0.001 },
          { name: 'mass', box: [0.2, 0.2, 0.2], at: [1, 0, 2.125], mass: 100 },
        ],
        bonds: [
          { name: 'root', between: ['arm', 'ground'], at: [0, 0, 2], normal: [1, 0, 0] },
          { between: ['arm', 'mass'] },
        ],
        loading: brief,
      },
      { solver: { step: 0.004 } },
    );
    expect(result.column('root.bending').at(-1) / WEIGHT).toBeCloseTo(1, 3);
    expect(result.measures.maxDisplacement).toBeLessThan(2e-4);
  });

  it('shears at cohesion plus friction, and then slides on friction alone', async () => {
    const pushed = (force) => ({
      materials: stone(0.5),
      blocks: [{ name: 'slab', ...standing([1, 1, 0.1], 0, { mass: 100, force: [force, 0, 0] }) }],
      bonds: [{ touching: 'all', strength: { shear: 300 } }],
      loading: { kind: 'rest', duration: 0.3 },
    });
    const strength = 300 + 0.5 * WEIGHT;
    expect(modes(await run(engine, pushed(0.97 * strength)))).toEqual([]);
    const sheared = await run(engine, pushed(1.03 * strength));
    expect(modes(sheared)).toEqual(['shear']);
    const [times, x] = ['time', 'slab.x'].map(sheared.column);
    const half = (times.length - 1) >> 1;
    const acceleration = (x[2 * half] - 2 * x[half] + x[0]) / times[half] ** 2;
    expect(acceleration / ((1.03 * strength - 0.5 * WEIGHT) / 100)).toBeCloseTo(1, 1);
  });

  it("gives a determinate beam's reactions, the thrust of a pinned one, and lets the mechanism fold", async () => {
    const [span, depth, place, segments] = [4, 0.2, 1.5, 12];
    const own = 2400 * depth ** 2 * G;
    const left = (own * span) / 2 + WEIGHT * (1 - place / span);
    const determinate = await run(engine, built(beams, { duration: 0.1 }));
    expect(named(determinate, 'bearing1').force[2] / left).toBeCloseTo(1, 3);
    expect(named(determinate, 'bearing2').force[2] / (own * span + WEIGHT - left)).toBeCloseTo(1, 3);
    expect(determinate.health.warnings).toEqual([]);

    // By virtual work, for pins half a depth below the axis.
    const joints = Array.from({ length: segments - 1 }, (_, i) => ((i + 1) * span) / segments);
    const moments = joints.map((x) => left * x - (own * x * x) / 2 - WEIGHT * Math.max(0, x - place));
    const thrust = ((depth / 2) * moments.reduce((a, b) => a + b)) / joints.length / (depth ** 2 / 3);
    const pinned = await run(engine, built(beams, { system: 'pinned', duration: 0.1 }));
    expect(named(pinned, 'bearing1').force[0] / thrust).toBeCloseTo(1, 1);

    const { measures } = await run(engine, built(beams, { system: 'mechanism', duration: 0.8 }));
    expect(measures.fallen).toContain('middle#2');
  });

  it('bends a segmented cantilever as beam theory has it, and cracks it at the root', async () => {
    const [length, depth, modulus] = [2, 0.1, 30e9];
    const member = (strength) => ({
      blocks: [
        { name: 'wall', box: [0.02, 0.5, 1], at: [-0.01, 0, 1], fixed: true },
        { name: 'beam', box: [length, depth, depth], at: [length / 2, 0, 1], segments: 20 },
      ],
      bonds: [{ touching: 'all', modulus, strength, damping: 0.005 }],
      track: ['beam#20'],
      loading: brief,
    });
    const [own, x] = [2000 * depth ** 2 * G, 0.975 * length];
    const stress = (own * length ** 2) / 2 / (depth ** 3 / 6);
    const sag = (own * x * x * (6 * length ** 2 - 4 * length * x + x * x)) / 24 / ((modulus * depth ** 4) / 12);
    const held = await run(engine, member({ tension: 1.05 * stress }));
    expect(modes(held)).toEqual([]);
    expect(-held.column('beam#20.z').at(-1) / sag).toBeCloseTo(1, 1);
    const [first] = (await run(engine, member({ tension: 0.95 * stress }))).measures.brokenBonds;
    expect(first).toMatchObject({ between: ['wall', 'beam#1'], mode: 'bending' });
    expect(first.at[2]).toBeCloseTo(1, 3);
  });

  it('rocks a block of bonded segments as it does the whole block', async () => {
    const whole = built(housner, { width: 0.3, height: 1.5, duration: 1.3 });
    const [rigid, bonded] = await Promise.all(
      [undefined, 6].map((segments) => run(engine, { ...whole, blocks: [{ ...whole.blocks[0], segments }] })),
    );
    expect(bonded.measures.impactTimes[1] / rigid.measures.impactTimes[1]).toBeCloseTo(1, 2);
    expect(bonded.measures.peakRotations[0] / rigid.measures.peakRotations[0]).toBeCloseTo(1, 2);
  });

  it('tilts a bonded pier until its edge stress reaches the strength', async () => {
    const [width, height, tension] = [0.2, 1, 100e3];
    const result = await run(engine, {
      blocks: [{ name: 'pier', ...standing([width, 0.5, height]) }],
      bonds: [{ touching: 'all', strength: { tension } }],
      loading: { kind: 'tilt' },
    });
    // σ = ρgh (3 h/w sin φ − cos φ) gives 23.6°. The dry pier would fall at 11.3°.
    const lever = (3 * height) / width;
    const sine = tension / (2000 * G * height) / Math.hypot(lever, 1);
    expect(
      Math.abs(result.measures.collapseAngle - degrees(1 / lever) - (Math.asin(sine) * 180) / Math.PI),
    ).toBeLessThan(0.2);
    expect(modes(result)).toEqual(['bending']);
  });

  it('keeps a block in the air until gravity has come on, and then drops it on the bonds', async () => {
    const result = await run(engine, {
      blocks: [
        { name: 'shelf', box: [1, 0.4, 0.1], at: [0.5, 0, 1] },
        { name: 'ball', sphere: 0.1, at: [0.8, 0, 1.65] },
      ],
      bonds: [{ between: ['ground', 'shelf'], at: [0, 0, 1], limits: { bending: 800 } }],
      loading: { kind: 'rest', duration: 0.35 },
    });
    expect(Math.abs(result.column('ball.z')[0])).toBeLessThan(1e-4);
    expect(result.measures.brokenBonds[0].time).toBeCloseTo(Math.sqrt(1 / G), 2);
  });

  it('goes on from a snapshot bit for bit, through a break', async () => {
    const { experiment, settings } = plan(engine, {
      blocks: [{ name: 'pier', ...standing([0.2, 0.4, 1], 0, { segments: [2, 1, 3] }) }],
      bonds: [{ touching: 'all', strength: { tension: 3e4 } }],
    });
    const setup = { ...stageOf(experiment), settings };
    using first = await Simulation.open(engine, setup);
    using second = await Simulation.open(engine, setup);
    const lean = (sim, from, to) => {
      for (let i = from; i < to; i++) sim.step([i / 100, 0, -G]);
    };
    lean(first, 0, 50);
    const checkpoint = first.save();
    lean(first, 50, 400);
    lean(second, 0, 400);
    second.restore(checkpoint);
    lean(second, 50, 400);
    expect(first.bonds.brokenCount).toBeGreaterThan(0);
    expect(second.state).toEqual(first.state);
    expect(second.bonds.measures()).toEqual(first.bonds.measures());
  });

  describe('joint kinds', () => {
    const free = (duration) => ({ loading: { kind: 'rest', duration, settle: 0 } });
    const INERTIA = (100 * 0.2 ** 2) / 6;
    const quarterPeriod = (result, column) => result.column('time')[result.column(column).findIndex((x) => x < -1)];

    it.each([{ kind: 'ball' }, { kind: 'hinge', axis: [0, 1, 0] }, { kind: 'general', free: ['rotationY'] }])(
      'swings from level on a $kind bond as a pendulum does',
      async (bond) => {
        const result = await run(engine, { ...onOneBond([1, 0, 2], bond), ...free(1.3) });
        // The complete elliptic integral at 90°.
        expect(quarterPeriod(result, 'mass.x')).toBeCloseTo(1.8541 * Math.sqrt((100 + INERTIA) / WEIGHT), 2);
        expect(Math.min(...result.column('mass.x'))).toBeCloseTo(-2, 2);
        expect(Math.min(...result.column('mass.z'))).toBeCloseTo(-1, 3);
        expect(result.health.warnings).toEqual([]);
      },
    );

    it('does not turn about any other axis of a hinge', async () => {
      const { measures } = await run(engine, onOneBond([1, 0, 2], { kind: 'hinge', axis: [1, 0, 0] }));
      expect(measures.maxDisplacement).toBeLessThan(1e-3);
    });

    it('runs down a slider, and turns on a piston too', async () => {
      const slid = await run(engine, { ...onOneBond([0, 0.5, 2], { kind: 'slider', axis: [3, 0, -4] }), ...free(0.5) });
      expect(slid.measures.maxDisplacement).toBeCloseTo((0.8 * G * 0.5 ** 2) / 2, 2);
      expect(slid.measures.maxRotation).toBeLessThan(0.05);
      const piston = onOneBond([0, 1, 2], { kind: 'piston', axis: [1, 0, 0] }, { velocity: [2, 0, 0] });
      const turned = await run(engine, { ...piston, ...free(0.7) });
      expect(turned.column('mass.x').at(-1)).toBeCloseTo(1.4, 2);
      expect(Math.min(...turned.column('mass.z'))).toBeCloseTo(-1, 2);
    });

    it("turns at a motor's speed, and counts its work", async () => {
      const motor = onOneBond([1, 0, 2], { kind: 'motor', axis: [0, -1, 0], speed: 60, rise: 0.2 });
      const result = await run(engine, { ...motor, loading: { kind: 'rest', duration: 0.6 } });
      expect(result.column('mass.rotationY').at(-1)).toBeCloseTo(-30, 0);
      expect(result.column('bond.bending').at(-1) / (WEIGHT * Math.cos(Math.PI / 6))).toBeCloseTo(1, 1);
      const work = WEIGHT * 0.5 + ((100 + INERTIA) * (Math.PI / 3) ** 2) / 2;
      expect(result.column('energy.input').at(-1) / work).toBeCloseTo(1, 1);
      expect(result.health.warnings).toEqual([]);
    });

    it("rings at a spring's period, and settles on one without a jolt", async () => {
      const spring = { kind: 'spring', stiffness: { normal: 1e4 }, limits: { tension: 3 * WEIGHT } };
      const kept = await run(engine, { ...onOneBond([0, 0, 1.9], spring), ...free(0.5) });
      const z = kept.column('mass.z');
      expect(Math.min(...z) / (WEIGHT / 1e4)).toBeCloseTo(-2, 1);
      expect(kept.column('time')[z.indexOf(Math.min(...z))]).toBeCloseTo(Math.PI * Math.sqrt(100 / 1e4), 2);
      expect(kept.health.warnings).toEqual([]);
      const settled = await run(engine, onOneBond([0, 0, 1.9], spring));
      expect(settled.measures.bondForces[0].peakUse * 3).toBeLessThan(1.03);
    });

    it('gives by its normal and its shear stiffness', async () => {
      const bond = { normal: [1, 0, 0], stiffness: { normal: 4e6, shear: 1e6 }, damping: 0.01 };
      const result = await run(engine, onOneBond([0.1, 0, 2], bond, { force: [2000, 0, 0] }));
      expect(result.column('mass.x').at(-1) / (2000 / 4e6)).toBeCloseTo(1, 2);
      expect(result.column('mass.z').at(-1) / (WEIGHT / 1e6)).toBeCloseTo(-1, 1);
    });
  });
});

it('carries the weight of a solid too large to factor', async () => {
  const { measures, health } = await run(ENGINES[1], {
    blocks: [standing([2, 2, 2], 0, { segments: [7, 7, 7] })],
    bonds: [{ touching: 'all', preset: 'masonry' }],
    loading: { kind: 'rest', duration: 0.01, settle: 0.1 },
  });
  const onGround = measures.bondForces.filter(({ between }) => between[0] === 'ground');
  expect(onGround).toHaveLength(49);
  for (const { normal } of onGround) expect(normal / ((2000 * 8 * G) / 49)).toBeCloseTo(-1, 2);
  expect(health.warnings).toEqual([]);
});
