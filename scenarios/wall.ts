import * as z from 'zod';
import type { Vec3 } from '../geometry/vector.js';
import type { Block } from '../model/block.js';
import { InputError } from '../model/errors.js';
import { degrees, frictionCoefficient, metres, metresOrZero } from '../model/quantities.js';
import { BOND_PATTERNS, layStretch, type Span, type Stone } from './masonry/courses.js';
import { checkBlockCount, densityOf, tidy } from './masonry/stone.js';
import { defineScenario } from './scenario.js';

const openingSchema = z.strictObject({
  x: metres.describe("its left jamb, from the wall's left end"),
  width: metres,
  sill: metresOrZero.default(0).describe('0 for a door'),
  height: metres,
});

const parameters = z.strictObject({
  length: metres.default(3).describe('along x'),
  height: metresOrZero.default(2).describe('to the eaves; 0 leaves only the gable'),
  thickness: metres.default(0.3).describe('along y'),
  blockLength: metres.default(0.6),
  blockHeight: metres.default(0.25).describe('changed a little if that fills the height with whole courses'),
  bond: z.enum(BOND_PATTERNS).default('running').describe('english and flemish have two leaves, tied by headers'),
  overlap: z
    .number()
    .min(0.1)
    .max(0.9)
    .default(0.5)
    .describe('in running bond, the shift of every other course, in blocks'),
  gap: metresOrZero.default(0).describe('the width of the head joints'),
  openings: z
    .array(openingSchema)
    .max(1000)
    .default([])
    .describe('each { x, width, sill, height }, in m, under a lintel'),
  bearing: metres.optional().describe('of a lintel on each jamb; by default half a block'),
  gable: metresOrZero.default(0).describe('the height of a triangle on top'),
  returns: metresOrZero.default(0).describe('how far walls run back from its ends, toward +y'),
  returnsAt: z.enum(['both', 'left', 'right']).default('both'),
  density: densityOf(2000),
  friction: frictionCoefficient.default(0.7),
  azimuth: degrees.default(270).describe('the downhill direction: 270 is outward, and 0 is in its plane'),
});

type Wall = z.output<typeof parameters>;

export const wall = defineScenario({
  summary: 'A dry wall of any size and bond, with openings, a gable and returns, on a table that tilts until it falls',
  parameters,
  build(given) {
    checkSizes(given);
    const { height, gable, blockHeight, density, friction, azimuth } = given;
    const coursesIn = (rise: number): number => (rise ? Math.max(1, Math.round(rise / blockHeight)) : 0);
    const [courses, gableCourses] = [coursesIn(height), coursesIn(gable)];
    const holes = holesOf(given, courses);
    const blocks = [
      ...Array.from({ length: courses }, (_, course) => {
        const levels: Span = [(course * height) / courses, ((course + 1) * height) / courses];
        return [...frontCourse(given, holes, course, levels), ...returnCourses(given, course, levels)];
      }),
      ...Array.from({ length: gableCourses }, (_, i) =>
        gableCourse(given, courses + i, [i / gableCourses, (i + 1) / gableCourses]),
      ),
    ].flat();
    const top = blocks.filter(({ name }) => name!.startsWith(`wall-${courses + gableCourses}-`));
    return {
      materials: { stone: { density, friction } },
      blocks,
      ...(top.length > 0 && { track: [top[top.length >> 1].name!] }),
      loading: { kind: 'tilt', azimuth },
    };
  },
});

function checkSizes({ length, height, thickness, blockLength, blockHeight, bond, gap, gable, returns }: Wall): void {
  if (height + gable === 0) throw new InputError('height', 'with no gable, 0 m leaves no wall', 'Give it a height.');
  if (gap > blockLength / 20)
    throw new InputError('gap', `${gap} m is too much of a block`, `Keep it under ${blockLength / 20} m.`);
  if (returns > 0 && height === 0)
    throw new InputError('returns', 'they reach the eaves, which are at 0 m', 'Give the wall a height.');
  if (returns > 0 && returns < blockLength / 2)
    throw new InputError('returns', `${returns} m is less than half a block`, `Give at least ${blockLength / 2} m.`);
  if (returns > 0 && length < 2 * thickness + blockLength / 2)
    throw new InputError('length', `${length} m leaves no wall between the returns`, 'Lengthen it, or leave them out.');
  const inFace = (run: number, rise: number): number => Math.ceil(run / blockLength) * Math.ceil(rise / blockHeight);
  const count = inFace(length, height) + inFace(length / 2, gable) + 2 * inFace(returns, height);
  checkBlockCount(count * (bond === 'english' || bond === 'flemish' ? 2 : 1), 'blockLength and blockHeight');
}

/** An opening, with its sill and head moved to the nearest bed joints. */
interface Hole {
  readonly span: Span;
  /** Its lowest course, and that of its lintel. */
  readonly courses: Span;
  readonly lintel: Span;
}

const meet = (a: Span, b: Span): boolean => a[0] < b[1] - 1e-9 && b[0] < a[1] - 1e-9;

const hasReturn = ({ returns, returnsAt }: Wall, side: 'left' | 'right'): boolean =>
  returns > 0 && (returnsAt === 'both' || returnsAt === side);

/** The part of the wall that is clear of its corners. */
const betweenCorners = (given: Wall): Span => [
  hasReturn(given, 'left') ? given.thickness : 0,
  given.length - (hasReturn(given, 'right') ? given.thickness : 0),
];

function holesOf(given: Wall, count: number): Hole[] {
  const { openings, height, blockLength, bearing = blockLength / 2 } = given;
  const [first, last] = betweenCorners(given);
  const leastPier = blockLength / 4;
  const refuse = (i: number, cause: string, remedy: string): InputError =>
    new InputError(`openings.${i}`, cause, remedy);
  const short = (value: number): number => Number(value.toPrecision(4));
  const holes = openings.map(({ x, width, sill, height: rise }, i) => {
    const [span, courses] = [
      [x, x + width] as const,
      [sill, sill + rise].map((level) => Math.round((level * count) / height)),
    ];
    if (span[0] < first + leastPier - 1e-9 || span[1] > last - leastPier + 1e-9) {
      const remedy = `Keep it between x = ${short(first + leastPier)} and ${short(last - leastPier)} m.`;
      throw refuse(i, 'it leaves no pier at the end of the wall', remedy);
    }
    if (!(courses[1] < count))
      throw refuse(i, 'it leaves no course for its lintel under the eaves', 'Lower it, or raise the wall.');
    if (courses[0] === courses[1]) throw refuse(i, 'it is lower than a course', 'Make it higher, or the blocks lower.');
    return { span, courses: [courses[0], courses[1]] as const };
  });
  return holes.map(({ span, courses }, i) => {
    let [from, to] = [Math.max(first, span[0] - bearing), Math.min(last, span[1] + bearing)];
    holes.forEach((other, k) => {
      if (k === i || !meet([courses[0], courses[1] + 1], [other.courses[0], other.courses[1] + 1])) return;
      if (meet([span[0] - leastPier, span[1] + leastPier], other.span))
        throw refuse(i, `it leaves no pier or lintel between itself and opening ${k}`, 'Move them apart.');
      // A lintel may have half of the pier beside it.
      if (other.span[0] > span[0]) to = Math.min(to, (span[1] + other.span[0]) / 2);
      else from = Math.max(from, (other.span[1] + span[0]) / 2);
    });
    return { span, courses, lintel: [from, to] };
  });
}

/** The returns take the corners in every other course, which tooths them into the wall. */
const returnsLead = ({ bond }: Wall, course: number): boolean => bond !== 'stack' && course % 2 === 1;

function frontCourse(given: Wall, holes: readonly Hole[], course: number, levels: Span): Block[] {
  const clear = betweenCorners(given);
  const [start, end] = returnsLead(given, course) ? clear : [0, given.length];
  const spanned = holes.filter(({ courses }) => courses[1] === course);
  const open = holes.filter(({ courses }) => courses[0] <= course && course < courses[1]);
  const taken = [...open.map(({ span }) => span), ...spanned.map(({ lintel }) => lintel)].sort((a, b) => a[0] - b[0]);
  const edges = [start, ...taken.flat(), end];
  const stretches = Array.from({ length: taken.length + 1 }, (_, i): [number, number] => [
    edges[2 * i],
    edges[2 * i + 1],
  ]);
  const isSliver = ([from, to]: Span): boolean => to - from < given.blockLength / 10;
  const lintels = spanned.map((hole) => {
    // It takes in a sliver beside it, or its own side of one that it shares with the next.
    const place = taken.indexOf(hole.lintel);
    const [before, after] = [stretches[place], stretches[place + 1]];
    const span: Span = [isSliver(before) ? before[0] : before[1], isSliver(after) ? after[1] : after[0]];
    if (isSliver(after)) after[0] = after[1];
    return boxOf(`lintel${holes.indexOf(hole) + 1}`, [jointed(given, span), [0, given.thickness], levels]);
  });
  const stones = stretches.flatMap((stretch) => (isSliver(stretch) ? [] : layStretch(given, course, stretch, clear)));
  const walling = leavesOf(given, stones).map(([along, across], i) =>
    boxOf(`wall-${course + 1}-${i + 1}`, [jointed(given, along), across, levels]),
  );
  return [...walling, ...lintels];
}

function returnCourses(given: Wall, course: number, levels: Span): Block[] {
  const { length, thickness, returns } = given;
  const [start, end] = [returnsLead(given, course) ? 0 : thickness, thickness + returns];
  return (['left', 'right'] as const).flatMap((side) => {
    if (!hasReturn(given, side)) return [];
    const face = side === 'left' ? 0 : length - thickness;
    return leavesOf(given, layStretch(given, course + 1, [start, end], [thickness, end])).map(
      ([along, [from, to]], i) =>
        boxOf(`${side}-${course + 1}-${i + 1}`, [[face + from, face + to], jointed(given, along, end), levels]),
    );
  });
}

/** `shares` are those of the gable's height at the course's bed and top. Its end stones are cut to the slope. */
function gableCourse(given: Wall, course: number, shares: Span): Block[] {
  const { length, height, gable } = given;
  const [bed, top] = shares.map((share): Span => [(share * length) / 2, length - (share * length) / 2]);
  const levels: Span = [height + shares[0] * gable, height + shares[1] * gable];
  return leavesOf(given, layStretch(given, course, bed, top)).map(([along, across], i): Block => {
    const name = `wall-${course + 1}-${i + 1}`;
    const [from, to] = jointed(given, along);
    if (from >= top[0] && to <= top[1]) return boxOf(name, [[from, to], across, levels]);
    const upper = [...new Set([Math.max(from, top[0]), Math.min(to, top[1])])];
    const outline = [[from, levels[0]], [to, levels[0]], ...upper.map((x) => [x, levels[1]])];
    return { name, hull: across.flatMap((y) => outline.map(([x, level]) => tidy([x, y, level]))) };
  });
}

/** Each block's span along the wall and across it. */
const leavesOf = ({ thickness }: Wall, stones: readonly Stone[]): [Span, Span][] =>
  stones.flatMap(({ span, isPair }): [Span, Span][] =>
    isPair
      ? [
          [span, [0, thickness / 2]],
          [span, [thickness / 2, thickness]],
        ]
      : [[span, [0, thickness]]],
  );

/** Less half a head joint at each end but the wall's own. */
const jointed = ({ gap, length }: Wall, [from, to]: Span, end = length): Span => [
  from > 0 ? from + gap / 2 : from,
  to < end ? to - gap / 2 : to,
];

function boxOf(name: string, spans: readonly [Span, Span, Span]): Block {
  const along = (part: (span: Span) => number): Vec3 => tidy([part(spans[0]), part(spans[1]), part(spans[2])]);
  return { name, box: along(([from, to]) => to - from), at: along(([from, to]) => (from + to) / 2) };
}
