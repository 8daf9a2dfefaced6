import fc from 'fast-check';
import { expect, it } from 'vitest';
import { debrisCsv } from '../../../formats/debris-csv.js';
import { distanceOutside, outlineOf } from '../../../geometry/outline.js';
import { fromEulerDegrees } from '../../../geometry/rotation.js';
import { ROTATION, startingState, STATE_STRIDE, VELOCITY } from '../../../model/state.js';
import { checkDebris, measureRubble } from '../../../simulation/debris/rubble.js';
import { stageWith } from './rubble.js';

/** A pier of 2 × 1 m in plan stands at the origin. The other blocks start on top of it, and end where they `lie`. */
function spreadOf(fallen, debris = {}, more = {}) {
  const blocks = fallen.map(({ lies, turn, speed, ...block }, i) => ({ ...block, at: [0, 0, 10 + 2 * i] }));
  const stage = stageWith([{ box: [2, 1, 5], at: [0, 0, 2.5] }, ...blocks], {
    debris: { voids: false, ...debris },
    ...more,
  });
  const state = startingState(stage.scene);
  fallen.forEach(({ lies, turn = 0, speed = 0 }, i) => {
    state.set(lies, STATE_STRIDE * (i + 1));
    state.set(fromEulerDegrees([0, 0, turn]), STATE_STRIDE * (i + 1) + ROTATION);
    state[STATE_STRIDE * (i + 1) + VELOCITY] = speed;
  });
  return measureRubble(stage, stage.experiment.debris, state, undefined);
}

const slab = (lies, more = {}) => ({ box: [2, 1, 0.2], lies, ...more });

it('gives the reach, the footprint and the depth of two slabs that overlap, and leaves out what stands', () => {
  const measures = spreadOf([slab([4, 0, 0.1]), slab([4, 0, 0.3], { turn: 90, speed: 1 })]);
  expect(measures.debrisReach).toBeCloseTo(4, 6);
  expect(measures.debrisFootprint).toBeCloseTo(3, 1);
  expect(measures.debrisDepth).toBeCloseTo(0.4, 6);
  expect(measures.debrisMovingShare).toBeCloseTo(0.5, 6);
  const rows = debrisCsv(measures.debrisMap)
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split(',').map(Number));
  const depthAt = (x, y) => rows.find((row) => Math.hypot(row[0] - x, row[1] - y) < 0.08)[2];
  expect([depthAt(3.2, 0), depthAt(4, 0), depthAt(4, 0.8), depthAt(3.2, 0.8), depthAt(0, 0)]).toEqual([
    0.2, 0.4, 0.4, 0, 0,
  ]);
});

it('counts a sphere as round, keeps a stray one out of the bulk, and the map small', () => {
  const fallen = [slab([4, 0, 0.1]), { name: 'ball', sphere: 0.1, lies: [1001, 0, 0.1] }];
  const measures = spreadOf(fallen);
  expect(measures.debrisReach).toBeCloseTo(1000.1, 6);
  expect(measures.debrisBulkReach).toBeCloseTo(4, 6);
  expect(measures.debrisFootprint).toBeCloseTo(2 + Math.PI * 0.01, 2);
  expect(measures.debrisMap.depths.flat().length).toBeLessThan(66 * 66);
  expect(spreadOf(fallen, { ignore: ['ball'] }).debrisReach).toBeCloseTo(4, 6);
});

it.each([0, 30, 90, 200])('finds how much of a road at %d° is blocked', (turn) => {
  const [cos, sin] = [Math.cos, Math.sin].map((part) => part((turn * Math.PI) / 180));
  const place = (along, across) => [5 + along * cos - across * sin, along * sin + across * cos];
  const road = { from: place(0, 0), to: place(10, 0), width: 4 };
  // One is half over the left kerb, one half over the road's end, and a thin one lies across the middle.
  const fallen = [
    slab([...place(3, 2), 0.1], { turn }),
    slab([...place(10, -1), 0.1], { turn }),
    { box: [2, 1, 0.05], lies: [...place(6, 0), 0.025], turn: turn + 90 },
  ];
  const all = spreadOf(fallen, { road });
  expect(all.roadBlockedShare).toBeCloseTo(4 / 40, 3);
  expect(all.roadClearWidth).toBeCloseTo(1, 1);
  const deep = spreadOf(fallen, { road: { ...road, passableDepth: 0.1 } });
  expect(deep.roadBlockedShare).toBeCloseTo(2 / 40, 3);
  expect(deep.roadClearWidth).toBeCloseTo(2.5, 1);
});

it('gives zeros where nothing fell, or all that fell is lost', () => {
  const road = { from: [3, -5], to: [3, 5], width: 2 };
  const nothing = { debrisReach: 0, debrisFootprint: 0, debrisDepth: 0, roadBlockedShare: 0, roadClearWidth: 2 };
  expect(spreadOf([], { road })).toMatchObject(nothing);
  expect(spreadOf([slab([3, 0, -50])], { road }, { ground: 'none' })).toMatchObject(nothing);
});

it('draws an outline that holds every point, and measures from its nearest edge', () => {
  const point = fc.tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: -9, max: 9 }));
  const holdsAll = (others) => {
    const points = [[0, 0], [1, 0], [0, 1], ...others];
    const outline = outlineOf(points);
    expect(points.map((each) => distanceOutside(outline, each))).toEqual(points.map(() => 0));
    const farthest = points.reduce((a, b) => (b[0] > a[0] ? b : a));
    expect(distanceOutside(outline, [farthest[0] + 2, farthest[1]])).toBeCloseTo(2, 9);
  };
  fc.assert(fc.property(fc.array(point), holdsAll), { seed: 1 });
});

it.each([
  [{ debris: { ignore: ['peir'] } }, /debris.ignore: .*"peir".*Did you mean "pier"/],
  [{ debris: { ignore: ['pier'] } }, /every free block/],
  [{ debris: { road: { from: [1, 1], to: [1, 1], width: 2 } } }, /one point/],
  [{ loading: { kind: 'tilt' } }, /debris: a tilt ends/],
  [{ dummies: [{ name: 'pier', at: [2, 0, 0] }] }, /dummies.0.name/],
  [{ dummies: [{ at: [2, 0, 0], material: 'stoen' }] }, /dummies.0.material.*"stone"/],
])('refuses %j', (given, message) => {
  expect(() => checkDebris(stageWith([{ name: 'pier', box: [1, 1, 1], at: [0, 0, 0.5] }], given))).toThrow(message);
});
