import { expect, it } from 'vitest';
import { responseSpectrum } from '../../theory/response-spectrum.js';

it('overshoots a sudden steady load as the closed form does', () => {
  const overshoot = 1 + Math.exp((-Math.PI * 0.05) / Math.sqrt(1 - 0.05 ** 2));
  for (const peak of responseSpectrum(Array(500).fill(1), 0.02, [0.03, 0.4, 3])) expect(peak).toBeCloseTo(overshoot, 2);
});

it('amplifies a sine at resonance by 1 / 2ζ', () => {
  const sine = Array.from({ length: 10_000 }, (_, i) => Math.sin((2 * Math.PI * i) / 200));
  expect(responseSpectrum(sine, 0.005, [1])[0]).toBeCloseTo(10, 2);
});

it('finds a peak that comes after a short pulse has ended', () => {
  expect(responseSpectrum([0, 0, 100, 0, 0], 0.01, [1], 0)[0]).toBeCloseTo(2 * Math.PI, 1);
});
