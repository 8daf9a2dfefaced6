import * as z from 'zod';
import type { Vec3 } from '../geometry/vector.js';
import type { Block } from '../model/block.js';
import { frictionCoefficient, metres, seconds } from '../model/quantities.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';

/** Every size and material here is assumed: the report gives none. A brick's length, width and height, m. */
const [LENGTH, WIDTH, HEIGHT] = [0.24, 0.115, 0.071];
const HEAD_JOINT = 0.002;
const DENSITY = { brick: 1800, steel: 7850 };
/** The sphere's flight to the wall, m. */
const RUN_UP = 0.02;

export const brickTower = defineScenario({
  summary: 'A hollow tower of dry bricks, hit by a steel sphere (INACHUS)',
  parameters: z.strictObject({
    courses: z.int().min(2).max(200).default(24).describe('of four bricks each; all sizes are assumed'),
    speed: z.number().min(0).max(50).default(2).meta({ unit: 'm/s', description: "the sphere's, along x" }),
    radius: metres.max(1).default(0.1).describe("the sphere's"),
    hitHeight: z.number().min(0).max(1).default(0.5).describe("as a share of the tower's height"),
    friction: frictionCoefficient.default(0.6),
    duration: seconds.default(3),
  }),
  build({ courses, speed, radius, hitHeight, friction, duration }) {
    const bricks = Array.from({ length: courses }, (_, course) => courseOf(course)).flat();
    const face = -(LENGTH + HEAD_JOINT + WIDTH) / 2;
    const sphere: Block = {
      name: 'sphere',
      sphere: radius,
      at: [face - RUN_UP - radius, 0, Math.max(radius, hitHeight * courses * HEIGHT)],
      velocity: [speed, 0, 0],
      material: 'steel',
    };
    return {
      materials: { brick: { density: DENSITY.brick, friction }, steel: { density: DENSITY.steel, friction } },
      blocks: [...bricks, sphere],
      track: [bricks.at(-1)!.name!],
      loading: { kind: 'rest', duration },
      // A brick or two knocked out is damage. The tower has fallen when a quarter of it has.
      collapse: { blocks: ['brick-*'], massShare: 0.25 },
    };
  },
});

/** Four bricks chase each other round a square, the other way in every other course, so that they break joint. */
function courseOf(course: number): Block[] {
  const [along, out] = [((course % 2 ? -1 : 1) * (WIDTH + HEAD_JOINT)) / 2, (LENGTH + HEAD_JOINT) / 2];
  const places = [
    [along, -out],
    [out, along],
    [-along, out],
    [-out, -along],
  ];
  return places.map(([x, y], side) => {
    const size: Vec3 = side % 2 ? [WIDTH, LENGTH, HEIGHT] : [LENGTH, WIDTH, HEIGHT];
    return { ...standingBlock(`brick-${course + 1}-${side + 1}`, size, [x, y, course * HEIGHT]), material: 'brick' };
  });
}
