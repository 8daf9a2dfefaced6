import { expect, it } from 'vitest';
import { twistStrength } from '../../theory/twist.js';

it('gives the known strengths of an 80 × 40 mm joint pushed at its end', () => {
  expect(twistStrength(0.08, 0.04, 0.04, 'even')).toBeCloseTo(0.475, 3);
  expect(twistStrength(0.08, 0.04, 0.04, 'corners')).toBeCloseTo(0.635, 3);
});

it('gives plain sliding for a push through the centre', () => {
  expect(twistStrength(0.08, 0.04, 0, 'corners')).toBeCloseTo(1, 5);
});
