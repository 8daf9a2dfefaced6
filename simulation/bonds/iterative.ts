import { BONDS } from '../tolerances.js';
import type { Group, GroupSolver } from './groups.js';
import { INTEGER_BYTES, RELAXED } from './layout.js';
import type { Linkage, List } from './linkage.js';

/**
 * For a group too large to factor: Gauss–Seidel from the last step's impulses. What it leaves unsolved acts as a
 * further spring in each bond, as it does in the engines' contacts.
 */
export class IterativeSolver implements GroupSolver {
  private lists!: Record<'there' | 'back', List>;

  constructor(
    private readonly linkage: Linkage,
    private readonly group: Group,
  ) {}

  layOut(): void {
    const { linkage } = this;
    const addresses = this.group.bonds.map((bond) => {
      const address = linkage.reserve(RELAXED.size);
      linkage.integers[(address + RELAXED.bond) / INTEGER_BYTES] = bond;
      return address;
    });
    this.lists = { there: linkage.list(addresses), back: linkage.list(addresses.toReversed()) };
  }

  prepare(): void {
    this.linkage.run('findResponses', this.lists.there);
  }

  solve(): void {
    const { linkage, lists } = this;
    linkage.run('applyLastImpulses', lists.there);
    for (let iteration = 0; iteration < BONDS.iterations; iteration += 2) {
      linkage.run('relax', lists.there);
      linkage.run('relax', lists.back);
    }
  }
}
