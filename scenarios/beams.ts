import * as z from 'zod';
import type { ExperimentInput } from '../model/experiment.js';
import { metres, seconds } from '../model/quantities.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';

type Bonds = NonNullable<ExperimentInput['bonds']>;

const CONCRETE = { density: 2400, friction: 0.6 };
/** Pa */
const MODULUS = 30e9;
/** Of the span: the height of the posts. */
const LEVEL = 0.2;
/** Of the depth: the thickness of a post. */
const POST = 0.2;

const PIN = { kind: 'hinge', axis: [0, 1, 0] } as const;
const ROLLER = { kind: 'general', free: ['x', 'rotationY'] } as { kind: 'general'; free: ('x' | 'rotationY')[] };

export const beams = defineScenario({
  summary: 'A beam with a load on it: statically determinate, pinned at both ends, or a mechanism',
  parameters: z.strictObject({
    system: z
      .enum(['determinate', 'pinned', 'mechanism'])
      .default('determinate')
      .describe('a pin and a roller; two pins; or two rollers and two hinges'),
    span: metres.default(4),
    depth: metres.default(0.2).describe('and width'),
    load: z.number().positive().default(100).meta({ unit: 'kg', description: 'a cube that rests on the beam' }),
    position: z.number().min(0.05).max(0.95).default(0.375).describe("the load's place, as a share of the span"),
    segments: z.int().min(1).max(30).default(4).describe('in each third of the beam'),
    duration: seconds.default(1.5),
  }),
  build({ system, span, depth, load, position, segments, duration }) {
    const level = LEVEL * span;
    const thirds = ['left', 'middle', 'right'].map((name, i) => ({
      ...standingBlock(name, [span / 3, depth, depth], [((i + 0.5) * span) / 3, 0, level]),
      segments: [segments, 1, 1] as const,
    }));
    const posts = [0, span].map((x, i) => ({
      ...standingBlock(`post${i + 1}`, [POST * depth, depth, level], [x, 0, 0]),
      fixed: true,
    }));
    // The bearings are under the beam, as real ones are, so bending spreads them.
    const bearings: Bonds = [
      { name: 'bearing1', between: ['post1', 'left'], at: [0, 0, level], ...(system === 'mechanism' ? ROLLER : PIN) },
      { name: 'bearing2', between: ['post2', 'right'], at: [span, 0, level], ...(system === 'pinned' ? PIN : ROLLER) },
    ];
    const hinges: Bonds = [1, 2].map((i) => ({
      name: `hinge${i}`,
      between: [thirds[i - 1].name!, thirds[i].name!],
      at: [(i * span) / 3, 0, level + depth],
      ...PIN,
    }));
    return {
      materials: { concrete: CONCRETE },
      blocks: [
        ...posts,
        ...thirds,
        { ...standingBlock('load', [depth, depth, depth], [position * span, 0, level + depth]), mass: load },
      ],
      bonds: [
        ...bearings,
        ...(system === 'mechanism' ? hinges : []),
        { touching: ['left', 'middle', 'right'], modulus: MODULUS, damping: 0.003 },
      ],
      track: ['middle'],
      // A mechanism would fold while gravity rose, before there was anything to watch.
      loading: { kind: 'rest', duration, ...(system === 'mechanism' && { settle: 0 }) },
    };
  },
});
