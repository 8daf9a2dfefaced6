import { forEachRow, stepsIn, type Grid } from './grid.js';

/** For each cell, the square of a distance in cells. */
export type Clearances = Uint16Array;
const FARTHEST = 0xffff;

/** In cells. The roomiest cell is seldom at the very middle of a gap, which it underrates by this on average. */
const OFF_CENTRE = 0.6;

/** The diameter of the ball that a clearance has room for, m. */
export const diameterOf = (clearance: number, { cell }: Grid): number =>
  clearance && (2 * Math.sqrt(clearance) + OFF_CENTRE) * cell;

export const clearanceFor = (diameter: number, { cell }: Grid): number =>
  Math.max(1, Math.ceil((Math.max(0, diameter / cell - OFF_CENTRE) / 2) ** 2));

/** From each cell to the nearest marked one, by the lower envelope of parabolas (Felzenszwalb and Huttenlocher). */
export function clearancesFrom(marked: Uint8Array, grid: Grid): Clearances {
  const field = new Uint16Array(grid.count);
  for (let at = 0; at < field.length; at++) if (!marked[at]) field[at] = FARTHEST;
  for (let axis = 0; axis < 3; axis++) {
    const [cells, stride] = [grid.size[axis], grid.strides[axis]];
    // Of each parabola of the envelope: where its apex is, its value at 0, and from where it is the lowest.
    const [apexes, values, starts] = [0, 1, 2].map(() => new Float64Array(cells));
    forEachRow(grid, axis, (first) => {
      let top = -1;
      let any = 0;
      for (let i = 0, at = first; i < cells; i++, at += stride) {
        any |= field[at];
        if (field[at] === FARTHEST) continue;
        const value = field[at] + i * i;
        let start = -Infinity;
        for (; top >= 0; top--) {
          start = (value - values[top]) / (2 * (i - apexes[top]));
          if (start > starts[top]) break;
        }
        top++;
        apexes[top] = i;
        values[top] = value;
        starts[top] = start;
      }
      if (top < 0 || !any) return;
      for (let i = 0, k = 0, at = first; i < cells; i++, at += stride) {
        while (k < top && starts[k + 1] < i) k++;
        field[at] = Math.min(FARTHEST, values[k] + i * (i - 2 * apexes[k]));
      }
    });
  }
  return field;
}

/** For each cell, the least clearance on the best way to it from the grid's edge. 0 where there is none, and at most `enough`. */
export function accessFromOutside(clearances: Clearances, grid: Grid, enough: number): Clearances {
  const { count, size, strides } = grid;
  const access = new Uint16Array(count);
  // Cells wait in one list for each clearance, and the widest go first.
  const heads = new Int32Array(enough + 1).fill(-1);
  const next = new Int32Array(count);
  const reach = (at: number, most: number): void => {
    if (access[at] || !clearances[at]) return;
    const level = (access[at] = Math.min(most, clearances[at]));
    next[at] = heads[level];
    heads[level] = at;
  };
  for (let axis = 0; axis < 3; axis++) {
    forEachRow(grid, axis, (first) => {
      reach(first, enough);
      reach(first + (size[axis] - 1) * strides[axis], enough);
    });
  }
  const steps = stepsIn(grid);
  for (let level = enough; level > 0; level--) {
    for (let at = heads[level]; at >= 0; at = heads[level]) {
      heads[level] = next[at];
      // A step off one edge lands on another, which has been reached already.
      for (const step of steps) if (at + step >= 0 && at + step < count) reach(at + step, level);
    }
  }
  return access;
}
