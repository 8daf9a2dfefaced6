export type PlanPoint = readonly [number, number];

/** Positive where a, b and c turn to the left. */
const turn = (a: PlanPoint, b: PlanPoint, c: PlanPoint): number =>
  (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/** The convex hull of points in plan, anticlockwise. */
export function outlineOf(points: readonly PlanPoint[]): PlanPoint[] {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, sorted.toReversed()].flatMap((order) => {
    const chain: PlanPoint[] = [];
    for (const point of order) {
      while (chain.length > 1 && turn(chain.at(-2)!, chain.at(-1)!, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  });
}

/** 0 for a point inside. */
export function distanceOutside(outline: readonly PlanPoint[], point: PlanPoint): number {
  let nearest = Infinity;
  outline.forEach((from, i) => {
    const to = outline[(i + 1) % outline.length];
    if (turn(from, to, point) >= 0) return;
    const [dx, dy, x, y] = [to[0] - from[0], to[1] - from[1], point[0] - from[0], point[1] - from[1]];
    const share = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy)));
    nearest = Math.min(nearest, Math.hypot(x - share * dx, y - share * dy));
  });
  return Number.isFinite(nearest) ? nearest : 0;
}

/** To the nearest edge; not above 0 for a point outside, or for an outline with no area. */
export function distanceInside(outline: readonly PlanPoint[], point: PlanPoint): number {
  if (outline.length < 3) return 0;
  return outline.reduce((least, from, i) => {
    const to = outline[(i + 1) % outline.length];
    return Math.min(least, turn(from, to, point) / Math.hypot(to[0] - from[0], to[1] - from[1]));
  }, Infinity);
}
