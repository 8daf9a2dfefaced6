import { describe, expect, it } from 'vitest';
import { integrate } from '../../theory/ode.js';

describe('the ODE solver', () => {
  it('follows an oscillator through fifty cycles', () => {
    const end = integrate((_, [x, v]) => [v, -x], { time: 0, state: [1, 0] }, 100 * Math.PI + 1, { tolerance: 1e-11 });
    expect(end.state[0]).toBeCloseTo(Math.cos(1), 7);
    expect(end.state[1]).toBeCloseTo(-Math.sin(1), 7);
  });

  it('stops just past an event', () => {
    const options = { tolerance: 1e-10, event: (_, [height]) => height < 0 };
    const end = integrate((_, [, v]) => [v, -9.81], { time: 0, state: [30, 0] }, 10, options);
    expect(end.time).toBeCloseTo(Math.sqrt(60 / 9.81), 9);
    expect(end.state[0]).toBeLessThan(0);
  });

  it('refuses to pass a singularity', () => {
    expect(() => integrate((_, [y]) => [y * y], { time: 0, state: [1] }, 2, { tolerance: 1e-8 })).toThrow(/no smooth/);
  });
});
