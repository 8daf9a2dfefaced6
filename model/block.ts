import * as z from 'zod';
import { frictionCoefficient, metres, metresOrZero, name, secondsOrZero, triple, vector } from './quantities.js';

export const materialSchema = z.strictObject({
  density: z.number().positive().meta({ unit: 'kg/m³' }),
  friction: frictionCoefficient,
  restitution: z.number().min(0).max(1).default(0),
  damping: z.number().nonnegative().default(0).meta({ unit: '1/s', description: 'mass-proportional' }),
});

const shapeKeys = {
  box: triple(metres).optional().describe('full sizes, about its origin'),
  chamfer: metresOrZero.optional().describe("the leg of a 45° cut along each of a box's edges"),
  hull: z.array(vector).min(4).optional().describe('points whose convex hull is the shape, m'),
  sphere: metres.optional().describe('radius'),
  rotate: vector.optional().describe('turns about x, then y, then z through its origin, °'),
  at: vector.optional().describe('where its origin goes, m'),
  material: name.optional().describe('may be left out where there is only one'),
};

const partSchema = z.strictObject(shapeKeys);

export const LOCKS = ['x', 'y', 'z', 'rotationX', 'rotationY', 'rotationZ'] as const;

const count = z.int().min(1).max(1000);

const brittleSchema = z.strictObject({
  strength: z.number().positive().meta({ unit: 'Pa' }),
  modulus: z.number().positive().default(30e9).meta({ unit: 'Pa', description: "Young's modulus" }),
  pieces: z.int().min(2).max(200).default(8),
  seed: z.int().default(1).describe('chooses the cuts'),
});

export const blockSchema = z.strictObject({
  name: name.optional().describe('block1, block2 and so on by default'),
  ...shapeKeys,
  parts: z.array(partSchema).min(1).optional().describe("several shapes that move as one, placed in the block's frame"),
  mesh: z.boolean().optional().describe('collide as a mesh of triangles, to study an engine; less accurate'),
  fixed: z.boolean().optional(),
  mass: z.number().positive().optional().meta({ unit: 'kg', description: 'in place of density times volume' }),
  velocity: vector.optional().describe('at t = 0, m/s'),
  velocityRise: secondsOrZero.optional().describe('the time in which it is brought to `velocity`, and then let go'),
  force: vector.optional().describe('constant, at its centre of mass, N'),
  segments: z
    .union([count, triple(count)])
    .optional()
    .describe('divide it into bonded pieces: so many along its longest side, or along its own x, y and z'),
  brittle: brittleSchema.optional().describe('it splits into pieces when an impact passes its strength'),
  lock: z.array(z.enum(LOCKS)).optional().describe("the ground's axes that it cannot move along or turn about"),
});

export const springSchema = z.strictObject({
  between: z.tuple([name, name]).describe('two blocks, or a block and `ground`'),
  ends: z.tuple([vector, vector]).describe('where it is tied to each at the start, m'),
  stiffness: z.number().nonnegative().meta({ unit: 'N/m' }),
  damping: z.number().nonnegative().default(0).meta({ unit: 'N·s/m' }),
  length: metresOrZero.optional().describe('unstressed; by default the distance between its ends'),
});

export type Material = z.output<typeof materialSchema>;
export type Part = z.output<typeof partSchema>;
export type Block = z.output<typeof blockSchema>;
export type Lock = (typeof LOCKS)[number];
