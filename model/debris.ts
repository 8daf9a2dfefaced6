import * as z from 'zod';
import type { Vec3 } from '../geometry/vector.js';
import type { DummyOutcome } from './dummy.js';
import { metres, metresOrZero, name, rule } from './quantities.js';

const planPoint = z.tuple([z.number(), z.number()]).readonly();

const roadSchema = z
  .strictObject({
    from: planPoint.describe('one end of its centre line, [x, y] in m'),
    to: planPoint.describe('the other end'),
    width: metres,
    passableDepth: metresOrZero.default(0).describe('debris no deeper than this does not block it'),
  })
  .refine(
    ({ from, to }) => from[0] !== to[0] || from[1] !== to[1],
    rule('from and to are one point', 'Set them apart.'),
  );

const personSchema = z
  .strictObject({
    height: metres.default(1.75),
    width: metres.default(0.4).describe('of the narrowest round hole that they can pass'),
  })
  .refine(
    ({ height, width }) => height >= 3 * width,
    rule('the height must be at least three times the width', 'Lower the width.'),
  );

export const debrisSchema = z.strictObject({
  road: roadSchema.optional().describe('a straight strip of ground, to see how much of it is blocked'),
  ignore: z.array(name).optional().describe('blocks that are no debris and roof no void, such as a projectile'),
  voids: z.boolean().default(true).describe('look for voids'),
  cell: metres.optional().describe('of the grid in which voids are found; a quarter of `narrowest` by default'),
  narrowest: metres
    .optional()
    .describe("a narrower gap is a crack, not a void; by default 0.2 m, or 1/20 of a small structure's extent"),
  person: personSchema.prefault({}).describe('who must fit in a void'),
});

export type DebrisRequest = z.output<typeof debrisSchema>;
export type Road = z.output<typeof roadSchema>;
export type Person = z.output<typeof personSchema>;

/** Anticlockwise, from the right-hand kerb at `from`. */
export function roadCorners({ from, to, width }: Road): [number, number][] {
  const half = width / 2 / Math.hypot(to[0] - from[0], to[1] - from[1]);
  const [x, y] = [half * (to[1] - from[1]), half * (from[0] - to[0])];
  return [from, to, to, from].map((end, i) => (i < 2 ? [end[0] + x, end[1] + y] : [end[0] - x, end[1] - y]));
}

/** Dummies ask for the defaults, to be told which voids they lie in. */
export function debrisRequestOf(asked: { debris?: DebrisRequest; dummies?: unknown[] }): DebrisRequest | undefined {
  return asked.debris ?? (asked.dummies?.length ? debrisSchema.parse({}) : undefined);
}

/** The height of the debris's top above the ground, m: the greatest in each square cell. */
export interface DebrisMap {
  /** The corner of least x and y. */
  readonly origin: readonly [number, number];
  readonly cell: number;
  /** A row for each y, from the least. */
  readonly depths: readonly (readonly number[])[];
  /** The outline in plan of the structure as it stood, from which the reach is measured. */
  readonly outline: readonly (readonly [number, number])[];
}

/** Air with something overhead. Lengths are in m. */
export interface Void {
  /** From 1, the largest. */
  readonly id: number;
  /** m³ */
  readonly volume: number;
  /** Its roomiest place, and the diameter of the ball that fits there. */
  readonly at: Vec3;
  readonly width: number;
  readonly personFits: boolean;
  /** Whether any gap that the grid resolves leads to the outside, and the widest ball that can come that way. */
  readonly open: boolean;
  readonly opening: number;
  readonly personCanEnter: boolean;
}

/** What a run leaves behind. Present where the experiment has `debris` or `dummies`, unless the run diverged. */
export interface DebrisMeasures {
  /** How far the debris lies outside the structure's outline: its farthest corner, and 95 % of its mass. */
  debrisReach?: number;
  debrisBulkReach?: number;
  /** The ground that it covers, m². */
  debrisFootprint?: number;
  debrisDepth?: number;
  /** The share of its mass that still moved when the run ended. */
  debrisMovingShare?: number;
  /** The share of the road's area that is blocked, and the widest clear lane where the road is at its worst. */
  roadBlockedShare?: number;
  roadClearWidth?: number;
  /** Of all voids, listed or not. */
  voidCount?: number;
  voidVolume?: number;
  /** The cell of the grid that they were found in. */
  voidCell?: number;
  /** The largest, and any other that holds a dummy or could hold a person. */
  voids?: Void[];
  dummies?: DummyOutcome[];
  debrisMap?: DebrisMap;
}
