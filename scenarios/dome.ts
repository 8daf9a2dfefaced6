import * as z from 'zod';
import { scale, toRadians, type Vec3 } from '../geometry/vector.js';
import type { Block } from '../model/block.js';
import { InputError } from '../model/errors.js';
import { degrees, frictionCoefficient, metres } from '../model/quantities.js';
import { vaultTest } from './arch.js';
import { checkBlockCount, densityOf, tidy } from './masonry/stone.js';
import { defineScenario } from './scenario.js';
import { STONE_DENSITY } from './standing-block.js';

/** The distance from the axis and the height, m. */
type Point = readonly [number, number];

export const dome = defineScenario({
  summary: 'A spherical dome in rings of blocks: at rest, tilted, or on spreading supports',
  parameters: z.strictObject({
    courses: z.int().min(2).max(200).default(6).describe('from the springing to the crown'),
    perCourse: z.int().min(4).max(200).default(12).describe('the blocks in each ring'),
    radius: metres.default(2).describe('of the middle surface'),
    thicknessRatio: z.number().positive().max(1).default(0.15).describe('the thickness over the radius'),
    embrace: degrees.min(20).max(180).default(180).describe('the angle between opposite springing joints'),
    oculus: degrees.min(0).default(0).describe('the angle across an opening at the crown; 0 closes it with a keystone'),
    bond: z.enum(['running', 'stack']).default('running').describe('stack: the head joints lie on meridians'),
    density: densityOf(STONE_DENSITY),
    friction: frictionCoefficient.default(0.7),
    test: z.enum(['rest', 'tilt', 'spread']).default('tilt').describe('spread: all supports move slowly outward'),
  }),
  build({ courses, perCourse, radius, thicknessRatio, embrace, oculus, bond, density, friction, test }) {
    if (oculus > 0.9 * embrace)
      throw new InputError('oculus', `${oculus}° leaves no dome`, `Keep it under ${0.9 * embrace}°.`);
    checkBlockCount(courses * perCourse, 'courses and perCourse');
    const thickness = thicknessRatio * radius;
    const [inner, outer] = [radius - thickness / 2, radius + thickness / 2];
    const springing = toRadians(embrace) / 2;
    const crown = oculus ? toRadians(oculus) / 2 : springing / (courses + 1);
    const centreHeight = thickness - inner * Math.cos(springing);
    const point = (r: number, fromCrown: number): Point => [
      r * Math.sin(fromCrown),
      centreHeight + r * Math.cos(fromCrown),
    ];
    const bed = (joint: number): Point[] =>
      [inner, outer].map((r) => point(r, springing + ((crown - springing) * joint) / courses));
    const onMeridian = (outline: readonly Point[], meridian: number): Vec3[] => {
      const angle = (Math.PI * meridian) / perCourse;
      return outline.map(([out, level]) => tidy([out * Math.cos(angle), out * Math.sin(angle), level]));
    };
    // A conical bed is hollow, so a block is two flat-sided halves. Those of all rings fit face to face in either bond.
    const block = (name: string, outline: readonly Point[], middle: number): Block => ({
      name,
      parts: [middle - 1, middle].map((from) => ({ hull: [from, from + 1].flatMap((at) => onMeridian(outline, at)) })),
    });
    const around = [...Array(perCourse).keys()];
    const rings = Array.from({ length: courses }, (_, course) => {
      const [outline, shift] = [[...bed(course), ...bed(course + 1)], bond === 'running' ? course % 2 : 0];
      return around.map((i) => block(`ring-${course + 1}-${i + 1}`, outline, 2 * i + shift));
    });
    const keystone: Block = {
      name: 'keystone',
      hull: [...Array(2 * perCourse).keys()].flatMap((meridian) => onMeridian(bed(courses), meridian)),
    };

    const seat = [inner - thickness / 4, outer + thickness / 4].map((r) => point(r, springing));
    const footing: Point[] = [...seat, [seat[0][0], 0], [seat[1][0] + thickness / 2, 0]];
    const supports = around.map((i) => ({ ...block(`support${i + 1}`, footing, 2 * i), fixed: true }));
    const outward = supports.map(({ name }, i) => ({
      block: name!,
      travel: scale(onMeridian([[1, 0]], 2 * i)[0], inner * Math.sin(springing)),
    }));
    return {
      materials: { stone: { density, friction } },
      blocks: [...rings.flat(), ...(oculus ? [] : [keystone]), ...supports],
      ...vaultTest(test, radius, outward),
    };
  },
});
