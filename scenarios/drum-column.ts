import * as z from 'zod';
import type { Vec3 } from '../geometry/vector.js';
import type { Block } from '../model/block.js';
import { InputError } from '../model/errors.js';
import { degrees, frictionCoefficient, metres, metresOrZero, seconds } from '../model/quantities.js';
import { densityOf, tidy } from './masonry/stone.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';
import { stepPulse } from './step-pulse.js';

export const drumColumn = defineScenario({
  summary: 'A classical column of tapered drums under a capital, on a table that tilts until it topples',
  parameters: z.strictObject({
    drums: z.int().min(1).max(100).default(7),
    height: metres.default(5.95).describe('with the capital'),
    baseDiameter: metres.default(1.11),
    topDiameter: metres.default(0.9).describe('under the capital'),
    capitalHeight: metresOrZero.default(0.21).describe('0 leaves the capital out'),
    capitalWidth: metres.optional().describe('the side of a square slab; by default the base diameter'),
    sides: z.int().min(4).max(128).multipleOf(4).default(16).describe('of a drum, whose diameter is across the flats'),
    depth: metres.optional().describe('makes every block a prism of this depth along y, as in a plane model'),
    density: densityOf(2620),
    friction: frictionCoefficient.default(0.7),
    azimuth: degrees.default(0).describe('the downhill direction: 0 is +x, 90 is +y'),
    pulse: z.number().min(0).optional().meta({
      unit: 'm/s²',
      description:
        'in place of the tilt: the base accelerates along x at this, and then back at half of it for twice as long',
    }),
    pulseDuration: seconds.default(0.4).describe('of its first part'),
  }),
  build(given) {
    const { drums, height, baseDiameter, topDiameter, capitalHeight, sides, depth, density, friction, azimuth } = given;
    const shaft = height - capitalHeight;
    if (shaft <= 0)
      throw new InputError('capitalHeight', `${capitalHeight} m leaves no shaft`, `Keep it under ${height} m.`);
    const bed = (joint: number): Vec3[] => {
      const radius = (baseDiameter + ((topDiameter - baseDiameter) * joint) / drums) / 2;
      const level = (shaft * joint) / drums;
      if (depth) return [-radius, radius].flatMap((x) => [-depth / 2, depth / 2].map((y) => tidy([x, y, level])));
      const reach = radius / Math.cos(Math.PI / sides);
      return Array.from({ length: sides }, (_, i) => {
        const angle = ((2 * i + 1) * Math.PI) / sides;
        return tidy([reach * Math.cos(angle), reach * Math.sin(angle), level]);
      });
    };
    const blocks = Array.from({ length: drums }, (_, i): Block => ({
      name: `drum${i + 1}`,
      hull: [...bed(i), ...bed(i + 1)],
    }));
    const { capitalWidth: width = baseDiameter } = given;
    if (capitalHeight > 0) blocks.push(standingBlock('capital', [width, depth ?? width, capitalHeight], [0, 0, shaft]));
    const shake = given.pulse === undefined ? undefined : stepPulse(given.pulse, given.pulseDuration);
    return { materials: { stone: { density, friction } }, blocks, loading: shake ?? { kind: 'tilt', azimuth } };
  },
});
