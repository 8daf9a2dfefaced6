import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { inPieces } from '../../model/brittle.js';
import { buildScene, checkOverlaps } from '../../model/build-scene.js';
import { experimentSchema } from '../../model/experiment.js';

const sceneOf = (given) =>
  buildScene(
    experimentSchema.parse({
      materials: { stone: { density: 2000, friction: 0.6 } },
      loading: { kind: 'rest' },
      ...given,
    }),
  );
const pair = [
  { name: 'low', box: [1, 0.5, 0.2], at: [0, 0, 0.1] },
  { name: 'high', box: [1, 0.5, 0.2], at: [0.4, 0, 0.3] },
];
const side = fc.integer({ min: 5, max: 200 }).map((cm) => cm / 100);
const angle = fc.integer({ min: -180, max: 180 });

describe('bonds on faces', () => {
  it('have the area and the second moments of the face, however it is turned', () => {
    fc.assert(
      fc.property(side, side, fc.tuple(angle, angle, angle), (width, depth, rotate) => {
        const blocks = [{ box: [1, width, depth], rotate, segments: [2, 1, 1] }];
        const { bonds } = sceneOf({ ground: 'none', blocks, bonds: [{ touching: 'all', preset: 'concrete' }] });
        const { area, aboutY, aboutZ } = bonds[0].capacity.section;
        const expected = [width * depth ** 3, depth * width ** 3].map((x) => x / 12).sort((a, b) => a - b);
        expect(area / (width * depth)).toBeCloseTo(1, 6);
        [aboutY, aboutZ].sort((a, b) => a - b).forEach((x, i) => expect(x / expected[i]).toBeCloseTo(1, 6));
        expect(Math.hypot(...bonds[0].frame.position)).toBeLessThan(1e-9);
      }),
      { seed: 7, numRuns: 40 },
    );
  });

  it('reach across a mortar joint that is within their gap', () => {
    const blocks = [pair[0], { ...pair[1], at: [0.4, 0, 0.31] }];
    const count = (gap) => sceneOf({ blocks, bonds: [{ touching: 'all', gap }] }).bonds.length;
    expect([undefined, 0.009, 0.01].map(count)).toEqual([1, 1, 2]);
  });

  it('take the last group that covers them, and give way to a single bond', () => {
    const all = { touching: 'all', preset: 'masonry' };
    const steel = { touching: ['high'], to: ['low'], preset: 'concrete', reinforcement: { ratio: 0.01 } };
    const { bonds } = sceneOf({ blocks: pair, bonds: [all, steel] });
    expect(bonds.map(({ capacity }) => capacity.strength.tension)).toEqual([0.2e6, 8.5e6]);
    expect(bonds[1].capacity.section.area).toBeCloseTo(0.3);
    const [single, ...others] = sceneOf({ blocks: pair, bonds: [all, { between: ['high', 'low'] }] }).bonds;
    expect(others).toHaveLength(1);
    single.frame.position.forEach((x, axis) => expect(x).toBeCloseTo([0.2, 0, 0.2][axis]));
  });
});

it('bonds the segment that touches the other end, and asks for a place where several do', () => {
  const column = (segments) => ({
    blocks: [{ name: 'column', box: [0.3, 0.3, 3], at: [0, 0, 1.5], segments }],
    bonds: [{ between: ['column', 'ground'] }],
  });
  const [foot] = sceneOf(column(6)).bonds;
  expect(foot.bodies).toEqual([0, -1]);
  foot.frame.position.forEach((x) => expect(x).toBeCloseTo(0));
  expect(() => sceneOf(column([2, 1, 6]))).toThrow(/meet at several segments/);
});

it('divides a block into pieces that fill it and do not overlap', () => {
  const point = fc.tuple(side, side, side);
  const division = fc.oneof(
    fc.record({ segments: fc.integer({ min: 1, max: 6 }) }),
    fc.record({
      brittle: fc.record({ strength: fc.constant(1), pieces: fc.integer({ min: 2, max: 20 }), seed: fc.nat() }),
    }),
  );
  fc.assert(
    fc.property(point, point, fc.tuple(angle, angle, angle), division, ([x, y, z], extra, rotate, how) => {
      const block = { hull: [[0, 0, 0], [x, 0, 0], [0, y, 0], [0, 0, z], extra], rotate, at: [1, 2, 3] };
      const [whole] = sceneOf({ ground: 'none', blocks: [block] }).bodies;
      const { scene } = inPieces(sceneOf({ ground: 'none', blocks: [{ ...block, ...how }] }));
      const total = (term) => scene.bodies.reduce((sum, body) => sum + body.mass * term(body), 0) / whole.mass;
      expect(total(() => 1)).toBeCloseTo(1, 2);
      whole.pose.position.forEach((at, axis) =>
        expect(total(({ pose }) => pose.position[axis] - at)).toBeCloseTo(0, 2),
      );
      checkOverlaps(scene);
    }),
    { seed: 7, numRuns: 30 },
  );
});

it.each([
  [{ between: ['low', 'hihg'] }, /bonds\.0\.between: no block is named "hihg"\. Did you mean "high"/],
  [{ between: ['low', 'low'] }, /both ends are "low"/],
  [{ between: ['ground', 'high'] }, /bonds\.0\.at: missing/],
  [{ between: ['low', 'high'], kind: 'hinge' }, /bonds\.0\.axis: missing/],
  [{ between: ['low', 'high'], speed: 3 }, /bonds\.0\.speed: a fixed bond has none/],
  [{ between: ['low', 'high'], kind: 'spring' }, /bonds\.0\.stiffness: missing/],
  [{ touching: ['wall*'] }, /bonds\.0\.touching: no block matches "wall\*"/],
  [{ touching: ['high'], to: ['ground'] }, /share no face/],
])('refuses the bond %j', (bond, message) => {
  expect(() => sceneOf({ blocks: pair, bonds: [bond] })).toThrow(message);
});
