import * as z from 'zod';
import { byAxis, toRadians, type Vec3 } from '../geometry/vector.js';
import type { Block } from '../model/block.js';
import { InputError } from '../model/errors.js';
import type { ExperimentInput } from '../model/experiment.js';
import { degrees, frictionCoefficient, GRAVITY, metres } from '../model/quantities.js';
import { fallTime } from '../model/scene-scale.js';
import type { Span } from './masonry/courses.js';
import { defineScenario } from './scenario.js';
import { STONE_DENSITY } from './standing-block.js';

/** x and z, m. */
type Point = readonly [number, number];

/** In units of √(R/g): the rise of gravity, a test at rest, and the time in which spreading would double the span. */
const [SETTLE, REST, SPREAD] = [3, 12, 600];

const parameters = z.strictObject({
  voussoirs: z.int().min(3).max(1000).default(36),
  radius: metres.default(1).describe('of the centre line'),
  thicknessRatio: z.number().positive().max(1).default(0.15).describe('the thickness over the radius'),
  embrace: degrees.min(10).max(180).default(180).describe('the angle between the two springing joints'),
  depth: metres.optional().describe('along y; by default half the radius'),
  friction: frictionCoefficient.default(1).describe('the default allows no slip, as the classical results assume'),
  test: z.enum(['rest', 'tilt', 'spread']).default('tilt').describe('spread: the right support moves slowly away'),
});

type Ring = z.output<typeof parameters> & { readonly density?: number };

export const arch = defineScenario({
  summary: 'A circular arch of equal voussoirs: at rest, tilted, or on spreading supports',
  parameters,
  build: (ring) => buildArch(ring, 'voussoirs', (i) => [{ name: `voussoir${i + 1}` }]),
});

/** `stonesOf` divides a voussoir along y, and `countName` is the parameter that counts the voussoirs. */
export function buildArch(
  { voussoirs, radius, thicknessRatio, embrace, depth = radius / 2, density = STONE_DENSITY, friction, test }: Ring,
  countName: string,
  stonesOf: (voussoir: number) => { name: string; span?: Span }[],
): ExperimentInput {
  const thickness = thicknessRatio * radius;
  const [inner, outer] = [radius - thickness / 2, radius + thickness / 2];
  const half = toRadians(embrace) / 2;
  const step = (2 * half) / voussoirs;
  if (radius * step < thickness / 50) {
    throw new InputError(countName, `${voussoirs} leave each a sliver of the arch's thickness`, 'Use fewer.');
  }
  const centreHeight = thickness - inner * Math.cos(half);
  const point = (r: number, fromCrown: number): Point => [
    r * Math.sin(fromCrown),
    centreHeight + r * Math.cos(fromCrown),
  ];
  const prism = (outline: Point[], span: Span = [-depth / 2, depth / 2]): Vec3[] =>
    span.flatMap((y) => outline.map(([x, z]): Vec3 => [x, y, z]));

  const crest = crestRadius(inner, outer, step / 2);
  const ring = Array.from({ length: voussoirs }, (_, i): Block[] => {
    const corners = [i, i + 1].flatMap((joint) => [inner, outer].map((r) => point(r, joint * step - half)));
    if (crest) corners.push(point(crest, (i + 0.5) * step - half));
    return stonesOf(i).map(({ name, span }) => ({ name, hull: prism(corners, span) }));
  });
  const support = (name: string, springing: number, fixed: boolean): Block => {
    // The seat is wider than the ring, so that a hinge at the springing does not sit on its edge.
    const seat = [inner - thickness / 4, outer + thickness / 4].map((r) => point(r, springing));
    const heel = seat[1][0] + (Math.sign(springing) * thickness) / 2;
    return { name, hull: prism([...seat, [seat[0][0], 0], [heel, 0]]), ...(fixed && { fixed }) };
  };

  return {
    materials: { stone: { density, friction } },
    blocks: [...ring.flat(), support('left', -half, true), support('right', half, test !== 'spread')],
    ...vaultTest(test, radius, [{ block: 'right', travel: [2 * inner * Math.sin(half), 0, 0] }]),
  };
}

/** Each support's `travel` is that which doubles the span, m. */
export function vaultTest(
  test: Ring['test'],
  radius: number,
  supports: readonly { block: string; travel: Vec3 }[],
): Pick<ExperimentInput, 'loading' | 'collapse'> {
  const time = fallTime(radius, GRAVITY);
  if (test === 'tilt') return { loading: { kind: 'tilt' } };
  if (test === 'rest') return { loading: { kind: 'rest', settle: SETTLE * time, duration: REST * time } };
  const drive = supports.map(({ block, travel }) => ({
    block,
    velocity: byAxis((axis) => travel[axis] / (SPREAD * time)),
    rise: SETTLE * time,
  }));
  return { loading: { kind: 'push', drive, duration: SPREAD * time }, collapse: { stop: true } };
}

/** Of the radius. A smaller error in a voussoir's centre moves the collapse angle by less than 0.03°. */
const NEGLIGIBLE_SHIFT = 0.002;

/**
 * A hull cannot be hollow underneath, so a voussoir with straight sides has its centre too far in. This is the radius
 * of a ridge along its back that brings the centre to that of the curved stone, which the classical results assume.
 */
function crestRadius(inner: number, outer: number, halfAngle: number): number | undefined {
  const [sine, cosine] = [Math.sin(halfAngle), Math.cos(halfAngle)];
  const meanRadius = ((2 / 3) * (outer ** 3 - inner ** 3)) / (outer ** 2 - inner ** 2);
  const [straight, curved] = [meanRadius * cosine, (meanRadius * sine) / halfAngle];
  if (curved - straight < NEGLIGIBLE_SHIFT * meanRadius) return undefined;
  // The moments of the trapezoid and of the ridge about the curved stone's centre cancel: a quadratic in its height.
  const moment = (outer ** 2 - inner ** 2) * sine * cosine * (curved - straight);
  const lead = outer * cosine - curved;
  return outer * cosine + 1.5 * (Math.sqrt(lead ** 2 + (4 * moment) / (3 * outer * sine)) - lead);
}
