import { describe, expect, it } from 'vitest';
import { mean } from '../../geometry/vector.js';
import { pushDuration } from '../../model/drives.js';
import { stageOf } from '../../simulation/stage.js';
import { ENGINES, G, plan, run, standing, stone } from './run.js';
import bullet from '../../adapters/bullet/index.js';
import dem from '../../adapters/dem/index.js';

const slab = standing([0.5, 0.5, 0.2], 0, { name: 'slab' });
const [MASS, FRICTION] = [100, 0.6];
const SLIDING = FRICTION * MASS * G;
const push = (...drive) => ({ kind: 'push', drive });
const ramp = (time, value) => ({ points: [[time, value]] });
const expectWithin = (value, expected, share) => expect(Math.abs(value / expected - 1)).toBeLessThan(share);

describe.each(ENGINES)('$name', (engine) => {
  it('gives a sliding slab square loops', async () => {
    const displacement = { cycles: [0.004], repeat: 2, speed: 0.02 };
    const loading = push({ block: 'slab', displacement, free: ['z', 'rotationY'] });
    const { measures, health, column } = await run(engine, { blocks: [slab], loading });
    expect(health.warnings).toEqual([]);
    expect(measures.cycles).toHaveLength(2);
    for (const { energyLost, secantStiffness, forces, equivalentDamping } of measures.cycles) {
      expectWithin(energyLost, 4 * SLIDING * 0.004, 0.03);
      expectWithin(secantStiffness, SLIDING / 0.004, 0.03);
      expectWithin(forces[0], -SLIDING, 0.01);
      expectWithin(equivalentDamping, 2 / Math.PI, 0.03);
    }
    expectWithin(Math.min(...column('push.displacement')), -0.004, 0.02);
    expectWithin(column('energy.input').at(-1), 8 * SLIDING * 0.004, 0.03);
  });

  it('rocks a loaded pier by a point of it, and loses nothing', async () => {
    const displacement = { y: { sine: { displacement: 0.01, frequency: 0.5, cycles: 1 } } };
    const { measures, health } = await run(engine, {
      blocks: [standing([0.5, 0.2, 1], 0, { name: 'pier' })],
      loads: [{ block: 'pier', at: [0, 0, 1], force: [0, 0, -2000] }],
      loading: push({ block: 'pier', at: [0, 0, 1], displacement, free: ['z', 'rotationX'] }),
    });
    expect(health.warnings).toEqual([]);
    const [{ secantStiffness, equivalentDamping }] = measures.cycles;
    expectWithin(secantStiffness * 0.01, 200 * G * 0.095 + 2000 * 0.09, 0.03);
    expect(Math.abs(equivalentDamping)).toBeLessThan(0.02);
  });

  it.each([0, 1, 2])('meets course %i of a stack at once, with a ram that touches it', async (course) => {
    const stack = [0, 1, 2].map((i) => ({ material: 'stone', box: [0.5, 0.5, 0.2], at: [0, 0, 0.1 + 0.2 * i] }));
    // A rough ram could take any share of the weight.
    const materials = { ...stone(FRICTION), smooth: { density: 2000, friction: 0 } };
    const ram = { name: 'ram', material: 'smooth', box: [0.1, 0.3, 0.05], at: [-0.3, 0, 0.05 + 0.2 * course] };
    const loading = { ...push({ block: 'ram', velocity: [0.0004, 0, 0], rise: 0.2 }), duration: 0.5 };
    const { column } = await run(engine, {
      materials,
      ground: { material: 'stone' },
      blocks: [...stack, ram],
      loading,
    });
    expectWithin(column('push.force').at(-1), (3 - course) * SLIDING, 0.02);
  });

  it('pulls a slab through a spring', async () => {
    const { measures, health } = await run(engine, {
      blocks: [slab, { name: 'winch', box: [0.1, 0.1, 0.1], at: [1, 0, 0.1] }],
      springs: [
        {
          between: ['slab', 'winch'],
          ends: [
            [0.25, 0, 0.1],
            [1, 0, 0.1],
          ],
          stiffness: 1e5,
        },
      ],
      loading: push({ block: 'winch', displacement: { x: ramp(2, 0.01) } }),
    });
    expect(health.warnings).toEqual([]);
    expectWithin(measures.peakForce, SLIDING, 0.04);
  });

  it('slides a slab under a load that rises past its friction', async () => {
    const signal = {
      points: [
        [0, 0],
        [0.5, 2],
      ],
    };
    const { measures, health, column } = await run(engine, {
      blocks: [slab],
      loads: [{ block: 'slab', force: [0, SLIDING, 0], signal }],
      loading: { kind: 'rest', settle: 0.2, duration: 0.5 },
    });
    const rate = (FRICTION * G) / 0.25;
    const slide = (rate * 0.25 ** 3) / 6;
    expectWithin(measures.maxDisplacement, slide, 0.02);
    expectWithin(column('energy.input').at(-1), SLIDING * slide + (MASS * ((rate * 0.25 ** 2) / 2) ** 2) / 2, 0.03);
    expect(health.checks.find(({ name }) => name === 'energy').value).toBeLessThan(1e-3);
  });

  it.each([
    [0.95, false],
    [1.05, true],
  ])('topples a pier under %f of the overturning load at its top: %s', async (share, collapsed) => {
    const { measures } = await run(engine, {
      blocks: [standing([0.2, 0.5, 1], 0, { name: 'pier' })],
      loads: [{ block: 'pier', at: [-0.1, 0, 1], force: [share * 200 * G * 0.1, 0, 0] }],
      loading: { kind: 'rest', settle: 0.3, duration: 2 },
      collapse: { stop: true },
    });
    expect(measures.collapsed).toBe(collapsed);
  });
});

const turning = {
  blocks: [standing([0.4, 0.4, 0.5], 0.2), standing([1, 1, 0.2], 0, { name: 'support' })],
  track: ['support'],
  loading: push({
    block: 'support',
    at: [-0.5, 0, 0.2],
    displacement: { z: ramp(1.5, -0.01), rotationY: ramp(1.5, 2) },
  }),
};

it.each([...ENGINES, dem])('settles and turns a support about a point on $name', async (engine) => {
  const joints = engine === dem ? { stiffness: { normal: 1e8, shear: 1e8 }, damping: 0.5 } : undefined;
  const { column } = await run(engine, { ...turning, joints, loading: { ...turning.loading, duration: 2 } });
  const [sine, cosine] = [Math.sin, Math.cos].map((part) => part((2 * Math.PI) / 180));
  expect(column('support.rotationY').at(-1)).toBeCloseTo(2, 2);
  expect(column('support.z').at(-1)).toBeCloseTo(-0.01 - 0.5 * sine + 0.1 * (1 - cosine), 4);
  expectWithin(column('push.force').at(-1), 160 * G, 0.01);
  expectWithin(column('push.moment').at(-1), -160 * G * (0.5 * cosine + 0.25 * sine), 0.01);
});

it('refuses a turning support by name on an engine that lacks it', () => {
  const older = { ...bullet, name: 'older', features: new Set(['lock']) };
  expect(() => plan(older, turning)).toThrow(/older lacks .*: turning/);
});

it('counts a load in the settings at its peak', () => {
  const stack = [0, 0.2, 0.4].map((level, i) => standing([0.5, 0.5, 0.2], level, { name: `b${i}` }));
  const depthOf = (given) => stageOf(plan(bullet, given).experiment).scale.places[0].stackDepth;
  const loaded = depthOf({ blocks: stack, loads: [{ block: 'b2', force: [0, 0, -1e5], signal: ramp(1, 10) }] });
  expect(loaded).toBeGreaterThan(10 * depthOf({ blocks: stack }));
  expect(loaded).toBeCloseTo(depthOf({ blocks: stack.with(2, { ...stack[2], force: [0, 0, -1e6] }) }), 9);
});

it.each([
  [0.004, true],
  [0.03, false],
])('knows whether a handle that cycles a slab at %f m/s is quasi-static: %s', async (speed, isSlow) => {
  const { measures, health } = await run(bullet, {
    blocks: [slab, { name: 'handle', box: [0.1, 0.2, 0.1], at: [0.3, 0, 0.1] }],
    bonds: [{ between: ['slab', 'handle'], at: [0.25, 0, 0.1] }],
    loading: push({ block: 'handle', displacement: { cycles: [0.002], speed }, free: ['z', 'rotationY'] }),
  });
  expect(health.warnings).toEqual(isSlow ? [] : [expect.stringMatching(/not quasi-static/)]);
  expect(measures.peakForce < 1.05 * FRICTION * (MASS + 4) * G).toBe(isSlow);
});

it('does not ring when it steers one voussoir against a whole arch', async () => {
  const corner = (joint, radius) => [
    -radius * Math.cos((Math.PI * joint) / 11),
    radius * Math.sin((Math.PI * joint) / 11),
  ];
  const blocks = Array.from({ length: 11 }, (_, i) => ({
    hull: [-0.25, 0.25].flatMap((y) =>
      [i, i + 1].flatMap((joint) => [0.9, 1.1].map((r) => corner(joint, r).toSpliced(1, 0, y))),
    ),
  }));
  const at = mean([3, 4].map((joint) => corner(joint, 1.1).toSpliced(1, 0, 0)));
  const free = ['x', 'y', 'rotationX', 'rotationY', 'rotationZ'];
  const loading = { ...push({ block: 'block4', at, velocity: [0, 0, -0.002], rise: 0.3, free }), duration: 1 };
  const { column } = await run(bullet, { materials: stone(0.8), blocks, loading });
  const late = column('push.force').filter((_, row) => column('time')[row] > 0.7);
  expectWithin(Math.max(...late), Math.min(...late), 0.05);
});

it('lasts as long as its cycles', () => {
  const loading = push({ block: 'slab', displacement: { cycles: [0.01, 0.02], speed: 0.01 }, free: ['z'] });
  expect(pushDuration(plan(bullet, { blocks: [slab], loading }).experiment.loading)).toBeCloseTo(12 + 1.2 + 0.3, 9);
});

const driving = (drive) => ({ loading: push({ block: 'slab', free: ['z'], ...drive }) });
const sampled = (...values) =>
  driving({ displacement: { x: { samples: { quantity: 'displacement', dt: 0.01, values } } } });

it.each([
  [{ loads: [{ block: 'slab', at: [0, 0, 0.5], force: [1, 0, 0] }] }, /loads.0.at: the point is 0.3 m off "slab"/],
  [{ loads: [{ block: 'slab', force: [1, 0, 0], signal: ramp(1, 1) }], loading: { kind: 'tilt' } }, /no clock/],
  [sampled(0, 0.0001, 0.0002, 0.02, 0.0201), /displacement.x: it jumps by 0.0198 m in 0.01 s, at t = 0.02 s/],
  [sampled(0.01, 0.0101), /it starts at 0.01 m/],
  [driving({ displacement: { z: ramp(1, 1) } }), /z is both driven and free/],
  [driving({ displacement: { x: { sine: { displacement: 1, frequency: 1 } } } }), /it never ends/],
  [driving({ velocity: [1, 0, 0] }), /loading.duration: missing/],
])('refuses bad input %#', (given, message) => {
  expect(() => plan(bullet, { blocks: [slab], ...given })).toThrow(message);
});
