import { clearanceFor, clearancesFrom, type Clearances } from './clearance.js';
import { stepsIn, type Grid } from './grid.js';
import type { Piece } from './pieces.js';
import { findShelter } from './shelter.js';
import { Voxels } from './voxels.js';

/** The sheltered air among some pieces, parted into voids. */
export interface Spaces {
  readonly grid: Grid;
  /** For each cell, the id of its void or 0. Ids go by volume, from 1. */
  readonly ids: Int32Array;
  /** By id less one, m³. */
  readonly volumes: readonly number[];
  /** To the nearest surface, or the end of the shelter. */
  readonly room: Clearances;
  readonly walls: Uint8Array;
}

/** In `narrowest`: how far a void goes on into its corners and nooks, and the widest gaps that its roof may have. */
const NOOK = 8;
const CRACK = 2;
const HATCH = 6;
/** In cells: the last steps, into those that line a surface. More would follow every open joint. */
const LINING = 4;

/** A void is all that a ball `narrowest` m wide can reach without leaving shelter, with the corners that it cannot. */
export function findSpaces(grid: Grid, pieces: readonly Piece[], narrowest: number): Spaces {
  const voxels = new Voxels(grid, pieces);
  const sheltered = findShelter(grid, voxels, CRACK * narrowest, HATCH * narrowest);
  const ends = voxels.walls.slice();
  for (let at = 0; at < grid.count; at++) ends[at] |= 1 - sheltered[at];
  const room = clearancesFrom(ends, grid);
  const least = clearanceFor(narrowest, grid);
  const steps = stepsIn(grid);

  const ids = new Int32Array(grid.count);
  const members = new Int32Array(grid.count);
  let [taken, found] = [0, 0];
  for (let seed = 0; seed < grid.count; seed++) {
    if (room[seed] < least || ids[seed]) continue;
    ids[seed] = ++found;
    members[taken++] = seed;
    for (let i = taken - 1; i < taken; i++) {
      for (const step of steps) {
        const at = members[i] + step;
        if (room[at] >= least && !ids[at]) ids[(members[taken++] = at)] = found;
      }
    }
  }

  // Only toward less room, so that a void does not spread through a neck into the pores behind it.
  const spread = (rounds: number, leastRoom: number): void => {
    for (let round = 0, i = 0; round < rounds && i < taken; round++) {
      for (const end = taken; i < end; i++) {
        const from = members[i];
        for (let way = 0; way < 6; way++) {
          const at = from + steps[way];
          if (ids[at] || !sheltered[at] || room[at] < leastRoom || room[at] > room[from]) continue;
          if (!voxels.isBarred(from, way)) ids[(members[taken++] = at)] = ids[from];
        }
      }
    }
  };
  spread((NOOK * narrowest) / grid.cell, 1);
  spread(LINING, 0);

  const cells = new Float64Array(found + 1);
  for (let i = 0; i < taken; i++) cells[ids[members[i]]] += voxels.airIn(members[i]);
  const bySize = Array.from({ length: found }, (_, i) => i + 1).sort((a, b) => cells[b] - cells[a]);
  const ranks = new Int32Array(found + 1);
  bySize.forEach((id, i) => (ranks[id] = i + 1));
  for (let i = 0; i < taken; i++) ids[members[i]] = ranks[ids[members[i]]];
  return { grid, ids, volumes: bySize.map((id) => cells[id] * grid.cell ** 3), room, walls: voxels.walls };
}
