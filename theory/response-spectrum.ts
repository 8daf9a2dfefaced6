/** A peak can fall between two samples. With this many to a period, it is missed by 0.3 % at most. */
const POINTS_TO_A_PERIOD = 40;
const MOST_SUBSTEPS = 20;

/**
 * The pseudo-acceleration ω² max|u| of a linear oscillator of each period, m/s². Each step is solved exactly for a
 * ground acceleration that is straight between samples (Nigam and Jennings, 1969).
 */
export function responseSpectrum(
  accelerations: readonly number[],
  dt: number,
  periods: readonly number[],
  damping = 0.05,
): number[] {
  return periods.map((period) => {
    const substeps = Math.min(MOST_SUBSTEPS, Math.ceil((POINTS_TO_A_PERIOD * dt) / period));
    const [omega, h] = [(2 * Math.PI) / period, dt / substeps];
    const [stiffness, decay, damped] = [omega ** 2, damping * omega, omega * Math.sqrt(1 - damping ** 2)];
    const [cosine, sine] = [Math.cos(damped * h), Math.sin(damped * h)].map((x) => x * Math.exp(-decay * h));
    // The oscillator swings on after the record ends, and its peak may come then.
    const steps = accelerations.length - 1 + Math.min(Math.ceil(period / dt), 10 * accelerations.length);
    let [u, v, peak] = [0, 0, 0];
    for (let i = 0; i < steps; i++) {
      const isShaking = i + 1 < accelerations.length;
      const start = isShaking ? accelerations[i] : 0;
      const slope = isShaking ? (accelerations[i + 1] - start) / dt : 0;
      const drift = -slope / stiffness;
      for (let k = 0; k < substeps; k++) {
        // The motion is a straight line that follows the load, and a free vibration about it.
        const offset = -(start + slope * k * h + 2 * decay * drift) / stiffness;
        const a = u - offset;
        const b = (v - drift + decay * a) / damped;
        u = offset + drift * h + a * cosine + b * sine;
        v = drift + (damped * b - decay * a) * cosine - (damped * a + decay * b) * sine;
        peak = Math.max(peak, Math.abs(u));
      }
    }
    return stiffness * peak;
  });
}
