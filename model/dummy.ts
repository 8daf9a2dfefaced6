import * as z from 'zod';
import { byAxis, scale, type Vec3 } from '../geometry/vector.js';
import type { Block } from './block.js';
import { buildBody } from './body.js';
import { InputError } from './errors.js';
import { materialLookup } from './names.js';
import { degrees, metres, name, vector } from './quantities.js';
import type { Body, Scene } from './scene.js';

export const dummySchema = z.strictObject({
  name: name.optional().describe('dummy1, dummy2 and so on by default'),
  at: vector.describe('the point of the floor under its middle, m'),
  posture: z.enum(['standing', 'lying']).default('standing'),
  azimuth: degrees.default(0).describe('where it faces, or where its feet point as it lies: 0 is +x, 90 is +y'),
  height: metres.default(1.75),
  mass: z.number().positive().default(75).meta({ unit: 'kg' }),
  strength: z
    .number()
    .positive()
    .default(30_000)
    .meta({ unit: 'N', description: 'under more it is crushed, and holds the block up no longer' }),
  material: name.optional().describe("gives it its friction; the ground's by default"),
});

export type Dummy = z.output<typeof dummySchema>;

export interface DummyOutcome {
  readonly name: string;
  /** Where its centre ends, and how far that is from where it began, m. */
  readonly at: Vec3;
  readonly moved: number;
  /** The force that squeezes it, N, and the time of its peak, which is null if nothing ever did. */
  readonly peakLoad: number;
  readonly peakTime: number | null;
  /** Null for one that was crushed: it has given way, so what lies on it is not known. */
  readonly finalLoad: number | null;
  readonly crushed: boolean;
  readonly crushedBy: readonly string[];
  /** The id of the void that it lies in, or null for none. Absent where voids were not looked for. */
  readonly void?: number | null;
}

/** Legs, trunk and head as depth, width and length, in shares of the height. The proportions are assumed. */
const LIMBS: readonly Vec3[] = [
  [0.13, 0.18, 0.48],
  [0.13, 0.25, 0.38],
  [0.11, 0.09, 0.14],
];

/** The scene with one more rigid body for each dummy, on a ground that reaches under those that stand apart. */
export function withDummies(scene: Scene, dummies: readonly Dummy[] = []): Scene {
  const { ground } = scene;
  const widened = ground && {
    ...ground,
    size: byAxis((axis) => {
      const needed = dummies.map(
        ({ at, height }) => 2 * (Math.abs(at[axis] - ground.pose.position[axis]) + 4 * height),
      );
      return Math.max(ground.size[axis], ...(axis < 2 ? needed : []));
    }),
  };
  return { ...scene, ground: widened, bodies: [...scene.bodies, ...dummyBodies(dummies, scene)] };
}

function dummyBodies(dummies: readonly Dummy[], { materials, ground, bodies }: Scene): Body[] {
  const lookUp = materialLookup(materials);
  const taken = new Set(bodies.map(({ name }) => name));
  return dummies.map((dummy, i) => {
    const name = dummy.name ?? `dummy${i + 1}`;
    if (taken.has(name))
      throw new InputError(['dummies', i, 'name'], `a block or another dummy is named "${name}" too`, 'Rename one.');
    taken.add(name);
    const material = dummy.material
      ? lookUp(dummy.material, ['dummies', i, 'material'])
      : (ground ?? bodies[0].shapes[0]).material;
    return buildBody(blockOf(dummy), name, materials, () => material);
  });
}

function blockOf({ at, posture, azimuth, height, mass }: Dummy): Block {
  let reached = 0;
  const parts = LIMBS.map((limb) => {
    const [depth, width, length] = scale(limb, height);
    const along = (reached += length) - length / 2;
    return posture === 'standing'
      ? { box: [depth, width, length] as const, at: [0, 0, along] as const }
      : { box: [length, width, depth] as const, at: [height / 2 - along, 0, depth / 2] as const };
  });
  return { parts, at, rotate: [0, 0, azimuth], mass };
}
