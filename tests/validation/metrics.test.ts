import { expect, it } from 'vitest';
import { firstPeak, hanErrors, meanDifference, median } from '../../validation/metrics.js';

it('averages over time, not over samples', () => {
  const ramp = { times: [0, 0.001, 0.002, 2], values: [0, 0.001, 0.002, 2] };
  expect(meanDifference(ramp, { times: [0, 2], values: [0, 0] }, [0, 2])).toBeCloseTo(1, 9);
});

it("leaves the still tail out of Han's error", () => {
  const theory = { times: [0, 1, 2, 2.001, 50], values: [5, 0, 1, 0, 0] };
  const run = { ...theory, values: [5, 0, 2, 0, 0] };
  const { whole, quarter } = hanErrors(run, theory, 10, 1);
  expect(whole).toBeCloseTo(0.025, 6);
  expect(quarter).toBe(0);
});

it('finds the first peak past the noise', () => {
  expect(firstPeak([0, 0.01, -0.01, -1, -3, -2, 0.5, 9], 0.1)).toBe(3);
});

it('takes the median of an even count between the middle two', () => {
  expect(median([10, 1, 2, 4])).toBe(3);
});
