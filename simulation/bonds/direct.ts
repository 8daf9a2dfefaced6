import type { Turn } from './elimination.js';
import type { Group, GroupSolver } from './groups.js';
import { HELD, type Linkage } from './linkage.js';
import { addProduct, addTransposedProduct, backward, BLOCK, factor, forward, SIX } from './six.js';

/** Solves a group exactly, whatever its masses, by a sparse Cholesky factor of mass + Jᵀ × gain × J. */
export class DirectSolver implements GroupSolver {
  /** The factor's columns of blocks, in the order of the turns. Each starts with its diagonal block. */
  private readonly blocks: Float64Array;
  private readonly starts: Int32Array;
  /** The turn of each block's row. */
  private readonly rows: Int32Array;
  private readonly bodies: Int32Array;
  /** For each bond: the turns of its two ends, and the block between them. */
  private readonly places: Int32Array;
  private readonly changes: Float64Array;
  private readonly rates = new Float64Array(SIX);

  constructor(
    private readonly linkage: Linkage,
    private readonly group: Group,
    turns: readonly Turn[],
  ) {
    const turnOf = new Map(turns.map(({ body }, turn) => [body, turn]));
    const columns = turns.map(({ later }, turn) => [turn, ...later.map((id) => turnOf.get(id)!).sort((a, b) => a - b)]);
    this.bodies = Int32Array.from(turns, ({ body }) => body);
    this.rows = Int32Array.from(columns.flat());
    this.starts = new Int32Array(turns.length + 1);
    columns.forEach((column, turn) => (this.starts[turn + 1] = this.starts[turn] + column.length));
    this.blocks = new Float64Array(BLOCK * this.rows.length);
    this.changes = new Float64Array(SIX * turns.length);
    this.places = Int32Array.from(
      group.bonds.flatMap((bond) => {
        const [a, b] = [0, 1].map((end) => turnOf.get(linkage.ends[2 * bond + end]) ?? HELD);
        const isCoupling = a !== HELD && b !== HELD;
        return [a, b, isCoupling ? this.rows.indexOf(Math.max(a, b), this.starts[Math.min(a, b)]) : HELD];
      }),
    );
  }

  prepare(): void {
    this.assemble();
    const { blocks, starts, rows } = this;
    for (let turn = 0; turn < this.bodies.length; turn++) {
      const diagonal = BLOCK * starts[turn];
      const end = starts[turn + 1];
      factor(blocks, diagonal);
      for (let row = diagonal + BLOCK; row < BLOCK * end; row += SIX) forward(blocks, diagonal, blocks, row);
      for (let j = starts[turn] + 1; j < end; j++) {
        for (let i = j, target = starts[rows[j]]; i < end; i++) {
          while (rows[target] !== rows[i]) target++;
          for (let row = 0; row < BLOCK; row += SIX) {
            addProduct(blocks, BLOCK * target + row, -1, blocks, BLOCK * j, blocks, BLOCK * i + row);
          }
        }
      }
    }
  }

  solve(): void {
    const { linkage, blocks, starts, rows, bodies, changes, places } = this;
    const { bonds } = this.group;
    changes.fill(0);
    for (let i = 0; i < bonds.length; i++) {
      this.findImpulses(bonds[i]);
      for (let end = 0; end < 2; end++) {
        const turn = places[3 * i + end];
        if (turn === HELD) continue;
        const jacobian = BLOCK * (2 * bonds[i] + end);
        addTransposedProduct(changes, SIX * turn, 1, linkage.jacobians, jacobian, linkage.impulses, SIX * bonds[i]);
      }
    }
    for (let turn = 0; turn < bodies.length; turn++) {
      forward(blocks, BLOCK * starts[turn], changes, SIX * turn);
      for (let i = starts[turn] + 1; i < starts[turn + 1]; i++) {
        addProduct(changes, SIX * rows[i], -1, blocks, BLOCK * i, changes, SIX * turn);
      }
    }
    for (let turn = bodies.length - 1; turn >= 0; turn--) {
      for (let i = starts[turn] + 1; i < starts[turn + 1]; i++) {
        addTransposedProduct(changes, SIX * turn, -1, blocks, BLOCK * i, changes, SIX * rows[i]);
      }
      backward(blocks, BLOCK * starts[turn], changes, SIX * turn);
      for (let i = 0; i < SIX; i++) linkage.velocities[SIX * bodies[turn] + i] += changes[SIX * turn + i];
    }
    for (const bond of bonds) this.findImpulses(bond);
  }

  private findImpulses(bond: number): void {
    const { impulses, held, gains } = this.linkage;
    this.linkage.rates(bond, this.rates);
    for (let i = 0, at = SIX * bond; i < SIX; i++, at++) impulses[at] = held[at] - gains[at] * this.rates[i];
  }

  private assemble(): void {
    const { blocks, starts, places, bodies } = this;
    const { masses } = this.linkage;
    blocks.fill(0);
    for (let turn = 0; turn < bodies.length; turn++) {
      for (let i = 0; i < BLOCK; i++) blocks[BLOCK * starts[turn] + i] = masses[BLOCK * bodies[turn] + i];
    }
    this.group.bonds.forEach((bond, i) => {
      const a = places[3 * i];
      const b = places[3 * i + 1];
      if (a !== HELD) this.addStiffness(starts[a], bond, 0, 0);
      if (b !== HELD) this.addStiffness(starts[b], bond, 1, 1);
      if (a !== HELD && b !== HELD) this.addStiffness(places[3 * i + 2], bond, a > b ? 0 : 1, a > b ? 1 : 0);
    });
  }

  /** A block gains Jᵀ × gain × J, with the Jacobians of the ends of its row and its column. */
  private addStiffness(block: number, bond: number, rowEnd: number, columnEnd: number): void {
    const { jacobians, gains } = this.linkage;
    const left = BLOCK * (2 * bond + rowEnd);
    const right = BLOCK * (2 * bond + columnEnd);
    for (let row = 0; row < SIX; row++) {
      for (let k = 0; k < SIX; k++) this.rates[k] = gains[SIX * bond + k] * jacobians[left + SIX * k + row];
      addTransposedProduct(this.blocks, BLOCK * block + SIX * row, 1, jacobians, right, this.rates, 0);
    }
  }
}
