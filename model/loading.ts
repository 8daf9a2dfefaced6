import * as z from 'zod';
import { LOCKS } from './block.js';
import { degrees, hertz, name, rule, seconds, secondsOrZero, vector } from './quantities.js';

const sineSchema = z
  .strictObject({
    acceleration: z.number().optional().meta({ unit: 'm/s²', description: 'a = A sin 2πft, from rest' }),
    displacement: z.number().optional().meta({ unit: 'm', description: 'x = A sin 2πft' }),
    frequency: hertz,
    cycles: z.number().positive().optional().describe('without it, the sine lasts the whole duration'),
    start: z.enum(['abrupt', 'smooth']).default('abrupt').describe('smooth: the amplitude grows over three cycles'),
  })
  .refine(
    (sine) => (sine.acceleration === undefined) !== (sine.displacement === undefined),
    rule('it needs one amplitude', 'Give either acceleration or displacement.'),
  );

export const QUANTITIES = ['acceleration', 'velocity', 'displacement'] as const;

/** A record once it has been read, scaled and trimmed: even steps, SI units, the first sample at t = 0. */
const samplesSchema = z.strictObject({
  source: z.string().optional().describe('where they came from'),
  quantity: z.enum(QUANTITIES),
  dt: seconds,
  values: z.array(z.number()).min(2),
});

export const signalSchema = z
  .strictObject({ sine: sineSchema.optional(), samples: samplesSchema.optional() })
  .refine(
    (signal) => !signal.sine !== !signal.samples,
    rule('it needs one signal', 'Give one of record, sine or samples.'),
  );

const pointsSchema = z
  .array(z.tuple([secondsOrZero, z.number()]))
  .min(1)
  .refine(
    (points) => points.every(([time], i) => i === 0 || time > points[i - 1][0]),
    rule('each time must be later than the last', 'Put the points in rising order, and give a jump some time.'),
  );

const hasOne = (choices: object): boolean => Object.values(choices).filter((value) => value !== undefined).length === 1;

/** A pure number that changes with time. */
export const factorSchema = z
  .strictObject({
    sine: z
      .strictObject({ frequency: hertz, cycles: sineSchema.shape.cycles, start: sineSchema.shape.start })
      .optional()
      .describe('sin 2πft'),
    samples: samplesSchema.partial({ quantity: true }).optional(),
    points: pointsSchema.optional().describe('[time, factor], joined by straight lines'),
  })
  .refine(hasOne, rule('it needs one signal', 'Give one of points, sine, samples or record.'));

export const loadSchema = z.strictObject({
  block: name,
  at: vector.optional().describe('a point of the block at the start, m; by default its centre of mass'),
  force: vector.describe('it keeps its direction as the block turns, N'),
  signal: factorSchema.optional().describe('multiplies the force, and keeps its last value once it has ended'),
});

const settle = secondsOrZero.optional().describe('the time before t = 0 in which gravity rises');

const restSchema = z.strictObject({ kind: z.literal('rest'), duration: seconds.default(2), settle });

const shakeSchema = z.strictObject({
  kind: z.literal('shake'),
  x: signalSchema.optional(),
  y: signalSchema.optional(),
  z: signalSchema.optional(),
  duration: seconds.optional().describe('by default the longest signal, and then the tail'),
  tail: secondsOrZero.default(2).describe('the quiet time after the longest signal'),
  solveAtRest: z.boolean().optional().describe('take every step, even while the ground is too quiet to move anything'),
  settle,
});

const tiltSchema = z.strictObject({
  kind: z.literal('tilt'),
  azimuth: degrees.default(0).describe('where the blocks fall: 0 is +x, 90 is +y'),
  resolution: degrees.min(0.001).max(10).default(0.25).describe('the width of the bracket'),
  ramp: z
    .array(z.strictObject({ until: degrees.positive().max(90), rate: z.number().positive().meta({ unit: '°/s' }) }))
    .min(1)
    .refine(
      (legs) => legs.every((leg, i) => i === 0 || leg.until > legs[i - 1].until),
      rule('each until must be larger than the last', 'Put the legs in rising order.'),
    )
    .optional()
    .describe('tilt steadily instead of holding each angle'),
  settle,
});

const cycleKeys = {
  cycles: z
    .array(z.number().positive())
    .min(1)
    .max(1000)
    .optional()
    .describe('amplitudes, each to one side and then the other'),
  repeat: z.int().min(1).max(100).optional().describe('the cycles at each amplitude; 1 by default'),
  speed: z.number().positive().optional().describe('between the turns of the cycles, m/s or °/s'),
};

type CycleKeys = z.output<z.ZodObject<typeof cycleKeys>>;
const hasWholeCycles = ({ cycles, repeat, speed }: CycleKeys): boolean => Boolean(cycles ? speed : !speed && !repeat);
const WHOLE_CYCLES = rule('cycles and speed go together', 'Give both, as in { cycles: [0.002, 0.005], speed: 0.01 }.');

/** In m for a move, and in degrees for a turn. */
export const pathSignalSchema = z
  .strictObject({
    ...signalSchema.shape,
    points: pointsSchema.optional().describe('[time, value]; it starts, stops and turns gently'),
    ...cycleKeys,
  })
  .refine(
    ({ sine, samples, points, cycles }) => hasOne({ sine, samples, points, cycles }),
    rule('it needs one signal', 'Give one of points, cycles, sine, samples or record.'),
  )
  .refine(hasWholeCycles, WHOLE_CYCLES);

const along = pathSignalSchema.optional().meta({ unit: 'm' });
const about = pathSignalSchema.optional().meta({ unit: '°' });

export const displacementSchema = z
  .strictObject({ x: along, y: along, z: along, rotationX: about, rotationY: about, rotationZ: about, ...cycleKeys })
  .refine(
    (given) => given.cycles || LOCKS.some((motion) => given[motion]),
    rule('it needs a motion', 'Give x, y, z, rotationX, rotationY or rotationZ a signal, or give cycles.'),
  )
  .refine(
    ({ x, cycles }) => !(x && cycles),
    rule('cycles are along x, which has a signal already', 'Put them under y or z, or leave x out.'),
  )
  .refine(hasWholeCycles, WHOLE_CYCLES);

export const driveSchema = z
  .strictObject({
    block: name,
    velocity: vector.optional().describe('m/s'),
    spin: vector.optional().describe('°/s, about x, y and z'),
    rise: secondsOrZero.default(0).describe('the time to reach them'),
    displacement: displacementSchema
      .optional()
      .describe('a history in place of a velocity; its own cycles are along x'),
    free: z
      .array(z.enum(LOCKS))
      .optional()
      .describe('motions that it leaves to the block, which then keeps its mass and weight'),
    at: vector
      .optional()
      .describe('the point that follows it, and that it turns about, m; by default the centre of mass'),
  })
  .refine(
    ({ velocity = [], spin = [], displacement }) => displacement || [...velocity, ...spin].some(Boolean),
    rule(
      'a drive must move',
      'Give it a velocity, a spin or a displacement. Use fixed: true for a block that does not.',
    ),
  )
  .refine(
    ({ velocity, spin, rise, displacement }) => !(displacement && (velocity || spin || rise)),
    rule('a displacement leaves no place for a velocity, a spin or a rise', 'Keep one or the other.'),
  );

const pushSchema = z.strictObject({
  kind: z.literal('push'),
  drive: z.array(driveSchema).min(1),
  duration: seconds.optional().describe('by default the longest history; a velocity needs it'),
  settle,
});

export const loadingSchema = z.discriminatedUnion('kind', [restSchema, shakeSchema, tiltSchema, pushSchema]);

export type Sine = z.output<typeof sineSchema>;
export type Samples = z.output<typeof samplesSchema>;
export type Signal = z.output<typeof signalSchema>;
export type Factor = z.output<typeof factorSchema>;
export type PathSignal = z.output<typeof pathSignalSchema>;
export type Loading = z.output<typeof loadingSchema>;
export type ShakeLoading = z.output<typeof shakeSchema>;
export type TiltLoading = z.output<typeof tiltSchema>;
export type PushLoading = z.output<typeof pushSchema>;
