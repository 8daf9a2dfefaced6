import { describe, expect, it } from 'vitest';
import { motionOf } from '../../model/motion.js';

const sine = (given) => motionOf({ sine: { frequency: 2, start: 'abrupt', ...given } });

/** By the midpoint rule. */
function integral(curve, to, parts = 20_000) {
  let sum = 0;
  for (let i = 0; i < parts; i++) sum += (curve(((i + 0.5) * to) / parts) * to) / parts;
  return sum;
}

describe('a ground motion', () => {
  it.each([
    ['a sine of acceleration', sine({ acceleration: 3, cycles: 2.25 })],
    ['a smooth sine of acceleration', sine({ acceleration: 3, start: 'smooth' })],
    ['a sine of displacement', sine({ displacement: 0.01, cycles: 2 })],
    ['a smooth sine of displacement', sine({ displacement: 0.01, start: 'smooth' })],
    ...['acceleration', 'velocity', 'displacement'].map((quantity) => [
      `samples of ${quantity}`,
      motionOf({ samples: { quantity, dt: 0.3, values: [0.1, 0.4, -0.2, 0.3] } }),
    ]),
  ])('from %s has the velocity that its accelerations and jumps add up to', (_, motion) => {
    for (const time of [0.4, 1.37, 2.2]) {
      const jumped = motion.jumps.filter((jump) => jump.time <= time).reduce((sum, { change }) => sum + change, 0);
      expect(motion.velocity(time)).toBeCloseTo(jumped + integral(motion.acceleration, time), 3);
    }
  });

  it('follows x = A sin 2πft, at once or after a smooth start', () => {
    expect(integral(sine({ displacement: 0.01 }).velocity, 0.125)).toBeCloseTo(0.01, 7);
    const smooth = sine({ displacement: 0.01, start: 'smooth' });
    expect(smooth.jumps).toEqual([]);
    expect(integral(smooth.velocity, 2.125)).toBeCloseTo(0.01, 7);
  });
});
