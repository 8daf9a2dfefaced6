/**
 * Which points of a long curve to draw. Of each run of neighbours it keeps the lowest and the highest, so no peak is
 * lost, and it keeps both ends and the gaps.
 */
export function thinnedIndices(values: ArrayLike<number | null>, most: number): number[] {
  const count = values.length;
  if (count <= most) return Array.from({ length: count }, (_, i) => i);
  const size = Math.ceil((2 * count) / (most - 2));
  const kept = [0];
  for (let start = 1; start < count - 1; start += size) {
    let lowest = -1;
    let highest = -1;
    let gap = -1;
    for (let i = start; i < start + size && i < count - 1; i++) {
      const value = values[i]!;
      if (!Number.isFinite(value)) gap = i;
      else if (lowest < 0) lowest = highest = i;
      else if (value < values[lowest]!) lowest = i;
      else if (value > values[highest]!) highest = i;
    }
    if (gap >= 0) kept.push(...new Set([lowest, highest, gap].filter((i) => i >= 0).sort((a, b) => a - b)));
    else if (lowest === highest) kept.push(lowest);
    else kept.push(Math.min(lowest, highest), Math.max(lowest, highest));
  }
  kept.push(count - 1);
  return kept;
}
