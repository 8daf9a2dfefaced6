import type { Grid } from './grid.js';
import { pierce, type Piece } from './pieces.js';

const LEVELS = 254;
const HALF_WAY = 0.5001;

/**
 * Which cells have their centre in a piece, and where the line between two centres meets one. So a slab thinner than a
 * cell still parts its two sides, and a cell beside a face knows how much of it is air.
 */
export class Voxels {
  readonly solid: Uint8Array;
  /** Solid, or within half a cell of a surface. No path of neighbours goes through a piece without meeting one. */
  readonly walls: Uint8Array;
  /** For each cell, in the order of `stepsIn`: 0 for a clear way, or else higher the sooner it is barred. */
  private readonly bars: Uint8Array;

  constructor(grid: Grid, pieces: readonly Piece[]) {
    const { origin, cell, size, strides, count } = grid;
    const solid = (this.solid = new Uint8Array(count));
    const walls = (this.walls = new Uint8Array(count));
    const bars = (this.bars = new Uint8Array(6 * count));
    const bar = (at: number, way: number, clear: number): void => {
      const level = 1 + Math.round(LEVELS * (1 - clear));
      if (level > bars[6 * at + way]) bars[6 * at + way] = level;
    };
    for (let axis = 0; axis < 3; axis++) {
      const [along, u, v] = [0, 1, 2].map((shift) => strides[(axis + shift) % 3]);
      const cells = size[axis];
      const barEnds = (i: number, j: number, from: number, to: number): void => {
        const [start, end, row] = [(from - origin[axis]) / cell, (to - origin[axis]) / cell, i * u + j * v];
        const [before, after] = [Math.ceil(start) - 1, Math.floor(end) + 1];
        if (before >= 0 && before < cells) bar(row + before * along, 2 * axis + 1, start - before);
        if (after >= 0 && after < cells) bar(row + after * along, 2 * axis, after - end);
      };
      for (const piece of pieces) pierce(piece, grid, axis, barEnds);
    }
    const fill = (mask: Uint8Array) => (j: number, k: number, from: number, to: number) => {
      const first = Math.max(0, Math.ceil((from - origin[0]) / cell));
      const last = Math.min(size[0] - 1, Math.floor((to - origin[0]) / cell));
      for (let i = first, row = j * strides[1] + k * strides[2]; i <= last; i++) mask[row + i] = 1;
    };
    for (const piece of pieces) {
      pierce(piece, grid, 0, fill(solid));
      pierce(piece, grid, 0, fill(walls), HALF_WAY);
    }
  }

  isBarred(at: number, way: number): boolean {
    return this.bars[6 * at + way] > 0;
  }

  /** The air that a cell stands for, in cells: it reaches to the surface where there is one, and else half way. */
  airIn(at: number): number {
    const reach = (way: number): number => (this.isBarred(at, way) ? 1 - (this.bars[6 * at + way] - 1) / LEVELS : 0.5);
    return (reach(0) + reach(1)) * (reach(2) + reach(3)) * (reach(4) + reach(5));
  }
}
