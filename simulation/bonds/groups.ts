import { neighboursIn, reachedFrom, type BodyId } from '../../model/scene.js';
import { HELD } from './layout.js';

/** Bodies that bonds join to each other, and those bonds. Both are in ascending order. */
export interface Group {
  readonly bodies: readonly BodyId[];
  readonly bonds: readonly number[];
}

export interface GroupSolver {
  /** Call when the linkage's room has been cleared. */
  layOut(): void;
  /** Call when the linkage's bodies and bonds have been placed anew. */
  prepare(): void;
  /** Finds the group's impulses, and the velocities that they leave. */
  solve(): void;
}

/** `bonds` must be in ascending order. */
export function groupsOf(ends: Int32Array, bonds: readonly number[]): Group[] {
  const movingEnds = (bond: number): BodyId[] => [ends[2 * bond], ends[2 * bond + 1]].filter((id) => id !== HELD);
  const neighbours = neighboursIn(bonds.map(movingEnds).filter((pair) => pair.length === 2));
  const groupOf = new Map<BodyId, { bodies: BodyId[]; bonds: number[] }>();
  for (const bond of bonds) {
    const [first] = movingEnds(bond);
    if (!groupOf.has(first)) {
      const group = { bodies: [...reachedFrom([first], neighbours)].sort((a, b) => a - b), bonds: [] };
      for (const id of group.bodies) groupOf.set(id, group);
    }
    groupOf.get(first)!.bonds.push(bond);
  }
  return [...new Set(groupOf.values())];
}
