import { forEachRow, type Grid } from './grid.js';
import type { Voxels } from './voxels.js';

const [DOWN, UPWARD] = [4, 5];
/** How a gap in the roof is closed along one axis: by roof on both sides, or by roof and a wall. */
const [CRACK, HATCH] = [1, 2];

/**
 * Marks the air that has something over it and something under it. So that a gap in a roof does not cut a room in two,
 * the air under a crack up to `crack` m wide counts too, and that under a hole up to `hatch` m both ways.
 */
export function findShelter(grid: Grid, voxels: Voxels, crack: number, hatch: number): Uint8Array {
  const { size, strides, cell, count } = grid;
  const { solid } = voxels;
  const roofed = new Uint8Array(count);
  const layer = strides[2];
  forEachRow(grid, 2, (first) => {
    let [low, high] = [first, first + (size[2] - 1) * layer];
    while (low <= high && !solid[low] && !voxels.isBarred(low, DOWN)) low += layer;
    while (low <= high && !solid[high] && !voxels.isBarred(high, UPWARD)) high -= layer;
    for (let at = low; at <= high; at += layer) roofed[at] = 1 - solid[at];
  });

  const [alongX, alongY] = [0, 1].map((axis) => {
    const gaps = new Uint8Array(count);
    const stride = strides[axis];
    forEachRow(grid, axis, (first) => {
      // Where the present run of open air began, if anything closes it on that side, and whether that is roof.
      let [start, roofs] = [-1, 0];
      for (let i = 0, at = first; i < size[axis]; i++, at += stride) {
        const isWalled = solid[at] > 0 || voxels.isBarred(at, 2 * axis);
        if (!isWalled && !roofed[at]) continue;
        const [width, ends] = [(i - start) * cell, roofs + (isWalled ? 0 : 1)];
        const kind = ends === 2 && width <= crack ? CRACK : ends > 0 && width <= hatch ? HATCH : 0;
        for (let k = start; start >= 0 && kind && k < i; k++) gaps[first + k * stride] = kind;
        start = solid[at] || roofed[at] ? i + 1 : i;
        roofs = roofed[at] && !voxels.isBarred(at, 2 * axis + 1) ? 1 : 0;
      }
    });
    return gaps;
  });
  for (let at = 0; at < count; at++) {
    if (alongX[at] === CRACK || alongY[at] === CRACK || (alongX[at] && alongY[at])) roofed[at] = 1;
  }
  for (let axis = 0; axis < 3; axis++) {
    forEachRow(grid, axis, (first) => (roofed[first] = roofed[first + (size[axis] - 1) * strides[axis]] = 0));
  }
  return roofed;
}
