import * as z from 'zod';
import { numbersOf } from '../data/facts.js';
import type { Block, Part } from '../model/block.js';
import type { ExperimentInput } from '../model/experiment.js';
import { frictionCoefficient, metres, metresOrZero, seconds } from '../model/quantities.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';

const [block, base] = [numbersOf('block-stack', 'block'), numbersOf('block-stack', 'base')];
/** The foam is a pad on a spring. Its length as a share of the base's, and its share of critical damping. */
const [PAD_SHARE, PAD_DAMPING] = [0.25, 0.5];

const parameters = z.strictObject({
  count: z.int().min(1).max(10).default(3).describe('of blocks'),
  velocity: z.number().min(0).max(10).default(base('velocity')).meta({ unit: 'm/s', description: "the base's peak" }),
  gap: metresOrZero.default(0.01).describe('from the base to the stopper'),
  friction: frictionCoefficient
    .default(block('friction'))
    .describe('of the blocks: 1.3 when smooth, up to 2.7 when rough'),
  baseFriction: frictionCoefficient.default(base('friction')).describe('under the base'),
  clearance: metresOrZero
    .optional()
    .describe('from the stack to a wall on the base, at each side; no walls by default'),
  cushion: z.number().min(0).default(0).meta({
    unit: 'N/m',
    description: "the stiffness of the stopper's foam, which is not published; 0 is a dead stop",
  }),
  width: metres.default(block('width')).describe('of a block, along x; its sizes are assumed'),
  height: metres.default(block('height')),
  depth: metres.default(block('depth')),
  duration: seconds.default(1.5),
});

export const blockStack = defineScenario({
  summary: 'A stack of blocks on a base that is struck, slides, and hits a stopper (Čeh et al.)',
  parameters,
  build(given) {
    const { count, velocity, gap, friction, baseFriction, cushion, width, height, depth, duration } = given;
    const plate = plateOf(given);
    const [length, , level] = plate.box;
    const stack = Array.from({ length: count }, (_, i) => ({
      ...standingBlock(`block${i + 1}`, [width, depth, height], [0, 0, level + i * height]),
      material: 'aluminium',
    }));
    const walls = wallsOf(given, level);
    const sledge: Block = {
      name: 'base',
      ...(walls.length ? { parts: [{ box: plate.box, at: plate.at }, ...walls] } : plate),
      material: 'aluminium',
      velocity: [velocity, 0, 0],
      velocityRise: base('rise'),
    };
    const padLength = PAD_SHARE * length;
    const stopper = standingBlock('stopper', [padLength, plate.box[1], level], [(length + padLength) / 2 + gap, 0, 0]);
    const moving = block('density') * (length * plate.box[1] * level + count * width * depth * height);
    const [x, y, middle] = stopper.at;
    const foam: ExperimentInput['springs'] = [
      {
        between: ['stopper', 'ground'],
        // Tied on the near side, the spring pulls. One that pushed would buckle.
        ends: [stopper.at, [x - length, y, middle]],
        stiffness: cushion,
        damping: 2 * PAD_DAMPING * Math.sqrt(cushion * moving),
      },
    ];
    return {
      materials: {
        aluminium: { density: block('density'), friction },
        teflon: { density: block('density'), friction: baseFriction },
        foam: { density: block('density'), friction: 0 },
      },
      friction: baseFriction > friction ? [{ between: ['aluminium', 'teflon'], value: baseFriction }] : [],
      ground: { material: 'teflon' },
      blocks: [...stack, sledge, { ...stopper, material: 'foam', ...(!cushion && { fixed: true }) }],
      springs: cushion ? foam : [],
      track: [...stack.map(({ name }) => name!).reverse(), 'base'],
      loading: { kind: 'rest', duration, settle: 0.1 },
      // The stack travels with its base, so only turning over or dropping is a fall.
      collapse: { blocks: ['block*'], displacement: gap + length + velocity * duration },
    };
  },
  interpret({ measures: { fallen } }, { count }) {
    const lowest = Array.from({ length: count }, (_, i) => `block${i + 1}`).findIndex((name) => fallen.includes(name));
    return { failureMode: lowest < 0 ? 'A' : lowest === 0 ? 'D' : lowest === count - 1 ? 'B' : 'C' };
  },
});

type StackParameters = z.output<typeof parameters>;

/** The assumed base keeps its proportions to the blocks. */
function plateOf({ width, height, depth, clearance = 0 }: StackParameters): ReturnType<typeof standingBlock> {
  const length = Math.max((base('length') * width) / block('width'), 2 * (clearance + width));
  return standingBlock('base', [length, 1.5 * depth, (base('height') * height) / block('height')]);
}

function wallsOf({ clearance, count, width, height, depth }: StackParameters, level: number): Part[] {
  if (clearance === undefined) return [];
  return [-1, 1].map((side) => ({
    box: [width / 4, depth, count * height],
    at: [side * (width / 2 + clearance + width / 8), 0, level + (count * height) / 2],
  }));
}
