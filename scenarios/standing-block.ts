import type * as z from 'zod';
import { aboutAxis, rotate } from '../geometry/rotation.js';
import { add, AXES, subtract, toDegrees, type Vec3 } from '../geometry/vector.js';
import type { Block } from '../model/block.js';
import { InputError } from '../model/errors.js';
import { frictionCoefficient } from '../model/quantities.js';

/** A box that rocks in the x–z plane. */
export interface StandingBlock extends Block {
  box: Vec3;
  at: Vec3;
}

/** kg/m³. A single rigid block moves alike at any density. */
export const STONE_DENSITY = 2400;

export const noSlipFriction = (enough: number): z.ZodDefault<z.ZodNumber> =>
  frictionCoefficient.default(enough).describe('the default allows no slip, as the rocking equation assumes');

export function standingBlock(name: string, box: Vec3, [x, y, z]: Vec3 = [0, 0, 0]): StandingBlock {
  return { name, box, at: [x, y, z + box[2] / 2] };
}

const footHalfWidth = ({ box, chamfer = 0 }: StandingBlock): number => box[0] / 2 - chamfer;

/** Where a point of a block goes when the block leans toward +x by `release` times its toppling angle. */
export function leanedPoint(block: StandingBlock, release: number, point: Vec3): Vec3 {
  const edge = add(block.at, [footHalfWidth(block), 0, -block.box[2] / 2]);
  return add(edge, rotate(aboutAxis(AXES[1], leanAngle(block, release)), subtract(point, edge)));
}

/** The block on its edge, leaning toward +x by `release` times its toppling angle. */
export function leaned(block: StandingBlock, release: number): StandingBlock {
  if (release === 0) return block;
  return { ...block, rotate: [0, toDegrees(leanAngle(block, release)), 0], at: leanedPoint(block, release, block.at) };
}

function leanAngle(block: StandingBlock, release: number): number {
  const toppling = Math.atan2(footHalfWidth(block), block.box[2] / 2);
  const most = (block.chamfer ? Math.PI / 4 : Math.PI / 2) / toppling;
  if (release >= most) {
    const cause = `${release} times the toppling angle takes the block off its edge`;
    throw new InputError('release', cause, `Keep it under ${most.toPrecision(3)}.`);
  }
  return release * toppling;
}
