import * as z from 'zod';
import type { Block } from '../model/block.js';
import { metres, seconds, secondsOrZero } from '../model/quantities.js';
import { defineScenario } from './scenario.js';
import { standingBlock } from './standing-block.js';

// The thesis gives no sizes, so every one here is assumed, in m. Widths are counted in half blocks.
const [COURSE, HALF_BLOCK] = [0.5, 0.4];
const [PIERS, PIER, OPENING] = [4, 4, 4];
/** A storey's courses, of which the lowest flank its openings. */
const [COURSES, OPEN_COURSES] = [7, 4];
const WIDTH = PIERS * PIER + (PIERS - 1) * OPENING;
/** Each bar pushes on the whole top course of a pier on the ground floor. A narrow one would punch a block out. */
const BAR = [0.5, PIER * HALF_BLOCK - 0.1, 0.2] as const;
const ROAD = { from: 3, width: 8 };

export const facade = defineScenario({
  summary: 'A bonded masonry facade with openings, pushed over at its ground floor by four bars',
  parameters: z.strictObject({
    storeys: z.int().min(1).max(10).default(5),
    thickness: metres.default(0.6),
    velocity: z.number().positive().default(0.01).meta({ unit: 'm/s', description: "the bars' final speed, along x" }),
    rise: secondsOrZero.default(30).describe('the time in which they reach it'),
    duration: seconds.default(30),
  }),
  build({ storeys, thickness, velocity, rise, duration }) {
    const yOf = (halfBlocks: number): number => (halfBlocks - WIDTH / 2) * HALF_BLOCK;
    const wall = Array.from({ length: storeys * COURSES }, (_, course) =>
      cutsOf(course).map(([from, to], i): Block => {
        const size = [thickness, (to - from) * HALF_BLOCK, COURSE] as const;
        const foot = [0, yOf((from + to) / 2), course * COURSE] as const;
        return { ...standingBlock(`course${course + 1}-${i + 1}`, size, foot), material: 'masonry' };
      }),
    );
    const bars = Array.from({ length: PIERS }, (_, i) => {
      const y = yOf(i * (PIER + OPENING) + PIER / 2);
      const foot = [-(thickness + BAR[0]) / 2, y, (OPEN_COURSES - 0.5) * COURSE - BAR[2] / 2] as const;
      // Fixed, so that it stays up under a loading that does not drive it.
      return { ...standingBlock(`bar${i + 1}`, BAR, foot), material: 'smooth', fixed: true };
    });
    const top = wall.at(-1)!;
    const middle = thickness / 2 + ROAD.from + ROAD.width / 2;
    return {
      materials: { masonry: { density: 1800, friction: 0.7 }, smooth: { density: 7850, friction: 0 } },
      ground: { material: 'masonry' },
      blocks: [...wall.flat(), ...bars],
      bonds: [{ touching: ['course*', 'ground'], preset: 'masonry' }],
      debris: { road: { from: [middle, yOf(0)], to: [middle, yOf(WIDTH)], width: ROAD.width } },
      track: [top[top.length >> 1].name!],
      loading: {
        kind: 'push',
        drive: bars.map(({ name }) => ({ block: name!, velocity: [velocity, 0, 0] as const, rise })),
        duration,
      },
    };
  },
});

/** Where each block of a course begins and ends, in running bond. */
function cutsOf(course: number): [number, number][] {
  const isOpen = course % COURSES < OPEN_COURSES;
  const stretches = isOpen
    ? Array.from({ length: PIERS }, (_, i) => [i * (PIER + OPENING), i * (PIER + OPENING) + PIER])
    : [[0, WIDTH]];
  return stretches.flatMap(([from, to]) => {
    const cuts = Array.from({ length: to - from + 1 }, (_, i) => from + i).filter(
      (at) => at === from || at === to || (at + course) % 2 === 0,
    );
    return cuts.slice(1).map((at, i): [number, number] => [cuts[i], at]);
  });
}
