import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CmaEs } from '../../calibration/cma-es.js';
import { search } from '../../calibration/search.js';
import { shareOf, spreadPoints, valueOf } from '../../calibration/space.js';
import { seededRandom } from '../../model/random.js';

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const parameter = (low, high, more = {}) => ({ path: 'p', range: [low, high], log: false, integer: false, ...more });
const minimise = (parameters, loss, budget, seed = 1) =>
  search({ parameters, budget, seed }, async (batch) => batch.map((values) => ({ loss: loss(values) })));

function evolve(loss, dimensions, generations, seed) {
  const strategy = new CmaEs(Array(dimensions).fill(0.3), 0.2, 8, seededRandom(seed));
  let least = Infinity;
  for (let i = 0; i < generations; i++) {
    const points = strategy.ask();
    const losses = points.map(loss);
    strategy.tell(points, losses);
    least = Math.min(least, ...losses);
  }
  return least;
}

describe('CMA-ES', () => {
  it("follows Rosenbrock's valley to its minimum", () => {
    const rosenbrock = (point) => {
      const [x, y, z] = point.map((share) => 4 * share - 2);
      return 100 * (y - x * x) ** 2 + (1 - x) ** 2 + 100 * (z - y * y) ** 2 + (1 - y) ** 2;
    };
    for (const seed of SEEDS) expect(evolve(rosenbrock, 3, 250, seed)).toBeLessThan(1e-10);
  });

  it('learns a slanting valley that is a thousand times as long as it is wide', () => {
    const valley = ([a, b, c, d]) =>
      1e6 * (a - b) ** 2 + 1e4 * (c + d - 1.2) ** 2 + 100 * (c - d) ** 2 + (a + b - 1.4) ** 2;
    for (const seed of SEEDS) expect(evolve(valley, 4, 250, seed)).toBeLessThan(1e-10);
  });

  it('stays finite when the minimum is a corner', () => {
    expect(evolve(([a, b]) => a + 1 - b, 2, 2000, 1)).toBe(0);
  });
});

describe('the search', () => {
  it('finds the one right tread of a staircase, whatever the seed', async () => {
    for (const seed of SEEDS) {
      const { best } = await minimise([parameter(0, 1)], ([x]) => Math.abs(Math.floor(100 * x) - 61), 40, seed);
      expect(Math.floor(100 * best.values[0])).toBe(61);
    }
  });

  it('takes the middle of a wide tread', async () => {
    const { best } = await minimise([parameter(0, 1)], ([x]) => Math.abs(Math.floor(5 * x) - 3), 60);
    expect(Math.abs(best.values[0] - 0.7)).toBeLessThan(0.03);
  });

  it('handles a log scale, a whole number and a region that fails, together', async () => {
    const parameters = [parameter(1e-6, 1e-1, { log: true }), parameter(1, 40, { integer: true }), parameter(0, 1)];
    const loss = ([m, n, e]) =>
      e > 0.6 ? 1e9 : Math.log10(m / 3e-5) ** 2 + ((n - 13) / 8) ** 2 + (5 * (e - 0.5)) ** 2;
    for (const seed of SEEDS) {
      const { best, trials } = await minimise(parameters, loss, 300, seed);
      expect(best.values[1]).toBe(13);
      expect(best.loss).toBeLessThan(0.005);
      expect(trials.every(({ values }) => Number.isInteger(values[1]))).toBe(true);
    }
  });

  it('ends when every value has been tried', async () => {
    const { trials } = await minimise([parameter(1, 4, { integer: true })], ([n]) => n, 100);
    expect(trials.map(({ values }) => values[0]).sort()).toEqual([1, 2, 3, 4]);
  });

  it('keeps to its budget, and repeats itself for a seed', async () => {
    const run = (budget, seed) =>
      minimise([parameter(0, 1), parameter(-5, 5)], ([a, b]) => a * a + b * b, budget, seed);
    for (const budget of [1, 2, 7, 14, 50]) expect((await run(budget, 1)).trials.length).toBeLessThanOrEqual(budget);
    expect(await run(50, 1)).toEqual(await run(50, 1));
    expect(await run(50, 2)).not.toEqual(await run(50, 1));
  });
});

describe('the space', () => {
  it('starts with one point in each slice of each range', () => {
    const points = spreadPoints(9, 3, seededRandom(1));
    for (const axis of [0, 1, 2])
      expect(points.map((point) => Math.floor(9 * point[axis])).sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
  });

  it('rounds a value by little, and never out of its range', () => {
    const between = (min, max) => fc.double({ min, max, noNaN: true });
    fc.assert(
      fc.property(between(1e-9, 1e6), between(1.0001, 1e6), between(0, 1), fc.boolean(), (low, ratio, share, log) => {
        const tuned = parameter(low, low * ratio, { log });
        const value = valueOf(tuned, share);
        return value >= low && value <= low * ratio && Math.abs(shareOf(tuned, value) - share) < 1e-3;
      }),
      { seed: 1 },
    );
  });
});
