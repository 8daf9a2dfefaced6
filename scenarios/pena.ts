import * as z from 'zod';
import { numbersOf } from '../data/facts.js';
import { add, subtract, toRadians, type Vec3 } from '../geometry/vector.js';
import { frictionCoefficient, hertz, metresOrZero, seconds } from '../model/quantities.js';
import { defineScenario } from './scenario.js';
import { leaned, leanedPoint, standingBlock, type StandingBlock } from './standing-block.js';

const granite = numbersOf('pena-specimens', 'granite');
/** kg/m³. Only the ground has it: each block is given its weighed mass. */
const DENSITY = 2670;
/** m */
const DEFAULT_DISPLACEMENT = 0.004;

export const pena = defineScenario({
  summary: 'Granite blocks on a shake table, shaken or let go (Peña, Lourenço and Campos-Costa 2008)',
  parameters: z.strictObject({
    specimen: z.literal([1, 2, 3, 'stack', 'trilith']).default(2).describe("the trilith's sizes are assumed"),
    displacement: metresOrZero
      .optional()
      .describe(`the table's amplitude; by default ${DEFAULT_DISPLACEMENT}, or 0 with a release`),
    frequency: hertz.default(3),
    start: z
      .enum(['abrupt', 'smooth'])
      .default('abrupt')
      .describe('abrupt: the table jumps to full speed; smooth: it takes three cycles'),
    release: z
      .number()
      .min(0)
      .default(0)
      .describe("the starting tilt of the block, the stack's top or the trilith's columns, as a share of α"),
    chamfer: metresOrZero.max(0.05).default(granite('chamfer')).describe('the leg of the 45° cut along each edge'),
    friction: frictionCoefficient.default(Number(Math.tan(toRadians(granite('frictionAngle'))).toFixed(3))),
    duration: seconds.default(10),
  }),
  build({ specimen, release, displacement = release ? 0 : DEFAULT_DISPLACEMENT, frequency, start, ...rest }) {
    const { chamfer, friction, duration } = rest;
    const blocks =
      specimen === 'stack'
        ? stack(chamfer, release)
        : specimen === 'trilith'
          ? trilith(chamfer, release)
          : [leaned(graniteBlock('block', String(specimen), chamfer), release)];
    return {
      materials: { granite: { density: DENSITY, friction } },
      blocks,
      track: blocks.map(({ name }) => name!),
      loading: displacement
        ? { kind: 'shake', x: { sine: { displacement, frequency, start } }, duration }
        : { kind: 'rest', duration },
    };
  },
});

function graniteBlock(name: string, piece: string, chamfer: number, foot?: Vec3): StandingBlock {
  const size = numbersOf('pena-specimens', piece);
  const block = standingBlock(name, [size('width'), size('depth'), size('height')], foot);
  return { ...block, mass: size('mass'), ...(chamfer > 0 && { chamfer }) };
}

function stack(chamfer: number, release: number): StandingBlock[] {
  const bottom = graniteBlock('bottom', 'bottom', chamfer);
  return [leaned(graniteBlock('top', 'top', chamfer, [0, 0, bottom.box[2]]), release), bottom];
}

function trilith(chamfer: number, release: number): StandingBlock[] {
  const spacing = numbersOf('pena-specimens', 'column')('spacing');
  const left = graniteBlock('left', 'column', chamfer, [-spacing / 2, 0, 0]);
  const right = graniteBlock('right', 'column', chamfer, [spacing / 2, 0, 0]);
  // The lintel rides on the columns' rear edges.
  const seat = add(left.at, [chamfer - left.box[0] / 2, 0, left.box[2] / 2]);
  const lift = subtract(leanedPoint(left, release, seat), seat);
  const lintel = graniteBlock('lintel', 'lintel', chamfer, add([0, 0, left.box[2]], lift));
  return [leaned(left, release), leaned(right, release), lintel];
}
