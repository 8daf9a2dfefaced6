import type { BodyId } from '../../model/scene.js';
import { HELD } from './linkage.js';

/** Bodies that bonds join to each other, and those bonds. Both are in ascending order. */
export interface Group {
  readonly bodies: readonly BodyId[];
  readonly bonds: readonly number[];
}

export interface GroupSolver {
  /** Call when the linkage's bodies and bonds have been placed anew. */
  prepare(): void;
  /** Finds the group's impulses, and the velocities that they leave. */
  solve(): void;
}

/** `bonds` must be in ascending order. */
export function groupsOf(ends: Int32Array, bonds: readonly number[]): Group[] {
  const parents = new Map<BodyId, BodyId>();
  const rootOf = (id: BodyId): BodyId => {
    let root = id;
    while (parents.has(root)) root = parents.get(root)!;
    if (root !== id) parents.set(id, root);
    return root;
  };
  const movingEnds = (bond: number): BodyId[] => [ends[2 * bond], ends[2 * bond + 1]].filter((id) => id !== HELD);
  for (const bond of bonds) {
    const [a, b = a] = movingEnds(bond).map(rootOf);
    if (a !== b) parents.set(Math.max(a, b), Math.min(a, b));
  }
  const byRoot = new Map<BodyId, number[]>();
  for (const bond of bonds) {
    const root = rootOf(movingEnds(bond)[0]);
    if (byRoot.has(root)) byRoot.get(root)!.push(bond);
    else byRoot.set(root, [bond]);
  }
  return [...byRoot.values()].map((own) => ({
    bodies: [...new Set(own.flatMap(movingEnds))].sort((a, b) => a - b),
    bonds: own,
  }));
}
