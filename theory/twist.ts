/** How the pressure is spread over a joint. */
export type Pressure = 'even' | 'corners';

const GRID = 120;

/**
 * The sideways force, as a share of μN, at which a rectangular joint gives way when it is pushed `arm` from its
 * centre along its length. The block turns about the point of its long axis that makes that force least.
 */
export function twistStrength(length: number, width: number, arm: number, pressure: Pressure): number {
  const shares = pressure === 'corners' ? [-0.5, 0.5] : Array.from({ length: GRID }, (_, i) => (i + 0.5) / GRID - 0.5);
  const points = shares.flatMap((along) => shares.map((across) => [along * length, across * width]));
  // The pivot lies at the tangent of `angle` lengths behind the centre, so the search reaches plain sliding.
  const force = (angle: number): number => {
    const behind = length * Math.tan(angle);
    return points.reduce((sum, [x, y]) => sum + Math.hypot(x + behind, y), 0) / points.length / (arm + behind);
  };
  let [from, to] = [0, Math.PI / 2];
  while (to - from > 1e-6) {
    const third = (to - from) / 3;
    if (force(from + third) < force(to - third)) to -= third;
    else from += third;
  }
  return force((from + to) / 2);
}
