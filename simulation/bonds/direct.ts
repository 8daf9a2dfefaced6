import type { BodyId } from '../../model/scene.js';
import type { Group, GroupSolver } from './groups.js';
import { FACTOR_BLOCK, HELD, INTEGER_BYTES } from './layout.js';
import type { Linkage, List } from './linkage.js';

/** Solves a group exactly, whatever its masses, by a sparse Cholesky factor of mass + Jᵀ × gain × J. */
export class DirectSolver implements GroupSolver {
  /** By the body of each of the factor's columns, in the order of the pivots: the bodies of its rows, from its own on. */
  private readonly columns: Map<BodyId, BodyId[]>;
  private lists!: Record<'bonds' | 'terms' | 'columns' | 'columnsBack', List>;

  constructor(
    private readonly linkage: Linkage,
    private readonly group: Group,
    pivots: readonly Pivot[],
  ) {
    const pivotOf = new Map(pivots.map(({ body }, pivot) => [body, pivot]));
    const inOrder = (a: BodyId, b: BodyId): number => pivotOf.get(a)! - pivotOf.get(b)!;
    this.columns = new Map(pivots.map(({ body, later }) => [body, [body, ...later.toSorted(inOrder)]]));
  }

  layOut(): void {
    const { linkage, columns, group } = this;
    const starts = new Map<BodyId, number>();
    for (const [body, rows] of columns) starts.set(body, linkage.reserve(FACTOR_BLOCK.size * rows.length));
    const blockOf = (body: BodyId, row: number): number => starts.get(body)! + FACTOR_BLOCK.size * row;
    for (const [body, rows] of columns) {
      rows.forEach((other, row) => {
        const link = row === 0 ? blockOf(body, rows.length) : starts.get(other)!;
        linkage.integers[(blockOf(body, row) + FACTOR_BLOCK.body) / INTEGER_BYTES] = other;
        linkage.integers[(blockOf(body, row) + FACTOR_BLOCK.link) / INTEGER_BYTES] = link;
      });
    }
    const terms: number[] = [];
    for (const bond of group.bonds) {
      for (let columnEnd = 0; columnEnd < 2; columnEnd++) {
        const body = linkage.ends[2 * bond + columnEnd];
        for (let rowEnd = 0; rowEnd < 2 && body !== HELD; rowEnd++) {
          const row = columns.get(body)!.indexOf(linkage.ends[2 * bond + rowEnd]);
          if (row >= 0) terms.push(bond, rowEnd, columnEnd, blockOf(body, row));
        }
      }
    }
    this.lists = {
      bonds: linkage.list(group.bonds),
      terms: linkage.list(terms),
      columns: linkage.list([...starts.values()]),
      columnsBack: linkage.list([...starts.values()].reverse()),
    };
  }

  prepare(): void {
    const { linkage, lists } = this;
    linkage.run('startColumns', lists.columns);
    linkage.run('assemble', lists.terms);
    linkage.run('factor', lists.columns);
  }

  solve(): void {
    const { linkage, lists } = this;
    linkage.run('spreadUnbalanced', lists.bonds);
    linkage.run('sweepForward', lists.columns);
    linkage.run('sweepBack', lists.columnsBack);
    linkage.run('findImpulses', lists.bonds);
  }
}

/** One body's place in a Cholesky factorisation, and the bodies still to come that it is then coupled to. */
export interface Pivot {
  readonly body: BodyId;
  readonly later: readonly BodyId[];
}

/** Orders a group's bodies by least degree. It gives up once the sum of the squared degrees passes a budget. */
export function eliminationOrder(ends: Int32Array, { bodies, bonds }: Group, budget: number): Pivot[] | undefined {
  const neighbours = new Map(bodies.map((id) => [id, new Set<BodyId>()]));
  for (const bond of bonds) {
    const [a, b] = [ends[2 * bond], ends[2 * bond + 1]];
    if (a === HELD || b === HELD) continue;
    neighbours.get(a)!.add(b);
    neighbours.get(b)!.add(a);
  }
  // A body is filed again whenever its degree changes, and its old entries are passed over.
  const byDegree: BodyId[][] = [];
  let least = 0;
  const file = (id: BodyId): void => {
    const degree = neighbours.get(id)!.size;
    (byDegree[degree] ??= []).push(id);
    least = Math.min(least, degree);
  };
  bodies.forEach(file);

  const pivots: Pivot[] = [];
  while (pivots.length < bodies.length) {
    while (!byDegree[least]?.length) least++;
    const body = byDegree[least].pop()!;
    if (neighbours.get(body)?.size !== least) continue;
    const later = [...neighbours.get(body)!];
    if ((budget -= later.length ** 2) < 0) return undefined;
    neighbours.delete(body);
    for (const id of later) {
      const own = neighbours.get(id)!;
      own.delete(body);
      for (const other of later) if (other !== id) own.add(other);
      file(id);
    }
    pivots.push({ body, later });
  }
  return pivots;
}
