import * as z from 'zod';
import type { Vec3 } from '../../geometry/vector.js';
import { GRAVITY } from '../../model/quantities.js';
import type { Engine, SolverOverrides } from '../engine.js';
import { commonSettings } from '../settings.js';
import { holds, standing, startTrial, STONE, within, type ConformanceCheck, type Specimen } from './trial.js';

const hexagon = (z: number): Vec3[] =>
  [0, 1, 2, 3, 4, 5].map((i) => [0.2 * Math.cos((i * Math.PI) / 3), 0.2 * Math.sin((i * Math.PI) / 3), z]);
const BRICK: Vec3 = [0.4, 0.3, 0.2];

/** A fast, tumbling brick strikes a stack: of boxes, and with a drum on top. */
const CRASHES: Specimen[] = [
  [],
  [{ hull: [...hexagon(0.4), ...hexagon(0.6)], at: [0.3, 0, 0] as const, material: 'stone' }],
].map((drum) => ({
  materials: { stone: STONE, timber: { density: 900, friction: 0.3 } },
  blocks: [
    { ...standing([1.2, 0.6, 0.2]), material: 'stone' },
    { ...standing([1.2, 0.6, 0.2], 0.2), material: 'timber' },
    { box: BRICK, at: [-0.4, 0.1, 0.9], rotate: [20, 30, 10], velocity: [1, 0.5, -60], material: 'stone' },
    ...drum,
  ],
}));

/** A brick slides over a flush joint, and against a low step. Another closes a head joint that a third bridges. */
const SLIDE: Specimen = {
  blocks: [
    ...[0.2, 0.2, 0.205].map((height, i) => ({
      box: [0.5, 0.5, height] as const,
      at: [0.5 * i, 0, height / 2] as const,
      fixed: true,
    })),
    { ...standing(BRICK, 0.2), velocity: [5, 0, 0] },
    { box: BRICK, at: [0, 1, 0.1], velocity: [1, 0, 0] },
    { box: BRICK, at: [0.4, 1, 0.1] },
    { box: BRICK, at: [0.2, 1, 0.3] },
  ],
};

/** A brick that overhangs its ledge starts to tip, slowly enough for the settings that spare work to act. */
const TIP: Specimen = {
  blocks: [
    { ...standing(BRICK), fixed: true },
    { box: BRICK, at: [0.21, 0, 0.3] },
  ],
};

async function crash(engine: Engine, specimen: Specimen, overrides?: SolverOverrides): Promise<Float64Array> {
  using trial = await startTrial(engine, specimen, overrides);
  trial.run(0.15);
  return trial.state;
}

const isSame = (a: Float64Array, b: Float64Array): boolean => a.every((value, i) => Object.is(value, b[i]));

const sameBits: ConformanceCheck = {
  name: 'the same run gives the same bits twice',
  async run(engine) {
    const first = await crash(engine, CRASHES[1]);
    await crash(engine, CRASHES[0]);
    return [holds('the states are equal', isSame(first, await crash(engine, CRASHES[1])))];
  },
};

const saveAndRestore: ConformanceCheck = {
  name: 'a saved world goes on bit for bit, in the same world and in another',
  async run(engine) {
    using original = await startTrial(engine, CRASHES[1]);
    using other = await startTrial(engine, CRASHES[1]);
    original.run(0.05);
    const snapshot = original.world.save();
    original.run(0.1);
    const expected = original.state.slice();
    return Object.entries({ same: original, other }).map(([name, trial]) => {
      trial.world.restore(snapshot);
      trial.world.setGravity([0, 0, -GRAVITY]);
      trial.run(0.1);
      return holds(`the states are equal in the ${name} world`, isSame(expected, trial.state));
    });
  },
};

const steadyMemory: ConformanceCheck = {
  name: 'memory does not grow over many worlds',
  async run(engine) {
    const specimen = { blocks: Array.from({ length: 60 }, (_, i) => standing(BRICK, 0.2 * i)) };
    const outsideJavaScript = async (worlds: number): Promise<number> => {
      for (let i = 0; i < worlds; i++) {
        using trial = await startTrial(engine, specimen);
        trial.run(0);
      }
      return process.memoryUsage().external / 2 ** 20;
    };
    const before = await outsideJavaScript(20);
    return [within('growth over 200 worlds, MB', Math.max(0, (await outsideJavaScript(200)) - before), 0, 8)];
  },
};

interface Range {
  readonly type?: string;
  readonly enum?: unknown[];
  readonly minimum?: number;
  readonly maximum?: number;
}

/** Other values that a setting may take, near and far. */
function alternatives(present: unknown, { type, enum: options, minimum = 0, maximum = Infinity }: Range): unknown[] {
  if (typeof present !== 'number') return (options ?? [true, false]).filter((option) => option !== present);
  const values = present ? [present / 2, 2 * present, present / 1e4, 100 * present] : [0.01];
  // A solver that stops once it has converged feels only the lowest limit on its iterations.
  if (type === 'integer') values.push(minimum);
  return values.filter(
    (value) => value >= minimum && value <= maximum && (type !== 'integer' || Number.isInteger(value)),
  );
}

const everySettingActs: ConformanceCheck = {
  name: 'every setting changes something',
  async run(engine) {
    const specimens = [...CRASHES, SLIDE, TIP];
    const standard: Float64Array[] = [];
    for (const specimen of specimens) standard.push(await crash(engine, specimen));
    using trial = await startTrial(engine, CRASHES[0]);
    const findings = [];
    for (const isOwn of [false, true]) {
      const ranges = z.toJSONSchema(isOwn ? engine.settings : commonSettings).properties as Record<string, Range>;
      const present = (isOwn ? trial.settings[engine.name] : trial.settings) as Record<string, unknown>;
      for (const [name, range] of Object.entries(ranges)) {
        if (!isOwn && engine.lacks?.some((lacking) => lacking === name)) continue;
        let acts = false;
        for (const value of alternatives(present[name], range)) {
          const overrides = isOwn ? { [engine.name]: { [name]: value } } : { [name]: value };
          for (const [i, specimen] of specimens.entries()) {
            acts ||= !isSame(standard[i], await crash(engine, specimen, overrides));
          }
        }
        findings.push(holds(`${name} acts`, acts));
      }
    }
    return findings;
  },
};

export const REPEATABILITY = [sameBits, saveAndRestore, steadyMemory, everySettingActs];
