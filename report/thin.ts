/**
 * Which points of a long curve to draw. Of each run of neighbours it keeps the lowest and the highest, so no peak is
 * lost, and it keeps both ends and the gaps.
 */
export function thinnedIndices(values: ArrayLike<number | null>, most: number): number[] {
  const count = values.length;
  if (count <= most) return Array.from({ length: count }, (_, i) => i);
  const size = Math.ceil((2 * count) / (most - 2));
  const kept = new Set([0]);
  for (let start = 0; start < count; start += size) {
    let [lowest, highest, gap] = [-1, -1, -1];
    for (let i = start; i < Math.min(start + size, count); i++) {
      const value = values[i];
      if (value === null || !Number.isFinite(value)) gap = i;
      else {
        if (lowest < 0 || value < values[lowest]!) lowest = i;
        if (highest < 0 || value > values[highest]!) highest = i;
      }
    }
    for (const i of [lowest, highest, gap].sort((a, b) => a - b)) if (i >= 0) kept.add(i);
  }
  return [...kept.add(count - 1)];
}
