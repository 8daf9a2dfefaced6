import * as z from 'zod';
import { toRadians } from '../geometry/vector.js';
import type { Block } from '../model/block.js';
import { degrees, frictionCoefficient, seconds } from '../model/quantities.js';
import { defineScenario } from './scenario.js';

/** The report gives no sizes. These are assumed: a toy plank of maple on its edge, m and kg/m³. */
const [LENGTH, HEIGHT, THICKNESS] = [0.114, 0.019, 0.0064];
const DENSITY = 700;
/** Between the inner corners of two planks of a course, m. */
const GAP = 0.002;
/** Of the tower's height. */
const NOTCH_HEIGHT = 0.2;

export const plankTower = defineScenario({
  summary: 'A round tower of wooden planks, felled by a notch in its foot (INACHUS)',
  parameters: z.strictObject({
    planks: z.int().min(3).max(100_000).default(3000).describe('of 114 × 19 × 6.4 mm, which is assumed'),
    perCourse: z.int().min(3).max(1000).default(30).describe('planks round the tower'),
    notch: degrees.min(0).max(300).default(240).describe('the arc left out of its lowest fifth, toward +x; 0 for none'),
    friction: frictionCoefficient.default(0.4),
    duration: seconds.default(2),
  }),
  build({ planks, perCourse, notch, friction, duration }) {
    const radius = (LENGTH + GAP) / (2 * Math.tan(Math.PI / perCourse)) + THICKNESS / 2;
    const notchedCourses = Math.round((NOTCH_HEIGHT * planks) / perCourse);
    const blocks: Block[] = [];
    for (let i = 0; blocks.length < planks; i++) {
      const [course, place] = [Math.floor(i / perCourse), i % perCourse];
      const angle = (360 * (place + (course % 2) / 2)) / perCourse;
      if (course < notchedCourses && Math.min(angle, 360 - angle) < notch / 2) continue;
      blocks.push({
        name: `plank-${course + 1}-${place + 1}`,
        box: [THICKNESS, LENGTH, HEIGHT],
        at: [radius * Math.cos(toRadians(angle)), radius * Math.sin(toRadians(angle)), (course + 0.5) * HEIGHT],
        rotate: [0, 0, angle],
      });
    }
    return {
      materials: { maple: { density: DENSITY, friction } },
      blocks,
      loading: { kind: 'rest', duration },
      debris: { voids: false },
    };
  },
});
