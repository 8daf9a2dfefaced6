// The routines of the direct solver. All but `assemble` go over a list of the addresses of a sparse factor's columns.
import { choose, f64, i32, type Code, type WasmFunction } from '../../../wasm/binary.js';
import type { Routine } from '../../../wasm/routine.js';
import { DOUBLE_BYTES, FACTOR_BLOCK, SIX, TERM } from '../layout.js';
import {
  backward,
  combination,
  difference,
  DIRECTIONS,
  dot,
  factored,
  forward,
  Item,
  itemsOf,
  loadAll,
  loadMatrix,
  NOTHING,
  ONE,
  overEach,
  overList,
  product,
  scaled,
  sum,
  type Matrix,
} from './doubles.js';
import { Link } from './link.js';

const bodyOf = (block: Code): Code => i32.load(block, FACTOR_BLOCK.body);
const linkOf = (block: Code): Code => i32.load(block, FACTOR_BLOCK.link);
const after = (block: Code): Code => i32.add(block, i32.of(FACTOR_BLOCK.size));
const valuesOf = (block: Code): Matrix => loadMatrix(block, FACTOR_BLOCK.values);

const put = (routine: Routine, block: Code, values: Matrix): void =>
  routine.storeAll(block, FACTOR_BLOCK.values, values.flat());
const belowDiagonal = (routine: Routine, column: Code, body: (block: Code) => void): void =>
  routine.count(after(column), linkOf(column), FACTOR_BLOCK.size, body);
const changesOf = (routine: Routine, block: Code): Item => new Item(routine, 'changes', bodyOf(block));

/** Leaves only the masses in the matrix. */
export const startColumns = (): WasmFunction =>
  overEach((routine, column) => {
    put(routine, column, [new Item(routine, 'masses', bodyOf(column)).read()]);
    belowDiagonal(routine, column, (block) => put(routine, block, Array(SIX).fill(NOTHING)));
  });

/** For each of a list of terms, a block gains Jᵀ × gain × J, with the Jacobians of the ends of its row and its column. */
export const assemble = (): WasmFunction =>
  overList(TERM.size, (routine, term) => {
    const [bond, rowEnd, columnEnd, block] = [TERM.bond, TERM.rowEnd, TERM.columnEnd, TERM.block].map((field) =>
      routine.integer(i32.load(term, field)),
    );
    const link = new Link(routine, bond);
    const sign = routine.keep(choose(i32.equal(rowEnd, columnEnd), ONE, f64.of(-1)));
    const gains = routine.keepAll(scaled(link.own('gains').read(), sign));
    const [left, right] = [rowEnd, columnEnd].map((end) => link.jacobian(end));
    valuesOf(block).forEach((row, i) => {
      const weights = routine.keepAll(
        product(
          gains,
          left.map((rates) => rates[i]),
        ),
      );
      routine.storeAll(block, FACTOR_BLOCK.values + DOUBLE_BYTES * SIX * i, sum(row, combination(right, weights)));
    });
  });

/** Goes over the rows of some blocks together, which keeps the code short and its values in registers. */
function overRows(routine: Routine, body: (rowOf: (block: Code) => Code) => void): void {
  const rowBytes = DOUBLE_BYTES * SIX;
  routine.count(i32.of(FACTOR_BLOCK.values), i32.of(FACTOR_BLOCK.size), rowBytes, (offset) =>
    body((block) => routine.integer(i32.add(block, offset))),
  );
}

export const factor = (): WasmFunction =>
  overEach((routine, column) => {
    put(routine, column, factored(routine, valuesOf(column)));
    belowDiagonal(routine, column, (block) =>
      overRows(routine, (rowOf) => {
        const row = rowOf(block);
        routine.storeAll(row, 0, forward(routine, valuesOf(column), loadAll(row, 0, SIX)));
      }),
    );
    belowDiagonal(routine, column, (upper) => {
      const target = routine.integer(linkOf(upper));
      routine.count(upper, linkOf(column), FACTOR_BLOCK.size, (lower) => {
        routine.while(i32.differ(bodyOf(target), bodyOf(lower)), () => routine.set(target, after(target)));
        overRows(routine, (rowOf) => {
          const [own, row] = [routine.keepAll(loadAll(rowOf(lower), 0, SIX)), rowOf(target)];
          const lost = valuesOf(upper).map((other) => dot(own, other));
          routine.storeAll(row, 0, difference(loadAll(row, 0, SIX), lost));
        });
      });
    });
  });

/** With `sweepBack`, over the columns in reverse, this turns the impulses in `changes` into a change of the velocities. */
export const sweepForward = (): WasmFunction =>
  overEach((routine, column) => {
    const own = changesOf(routine, column);
    const found = forward(routine, valuesOf(column), own.read());
    own.write(found);
    belowDiagonal(routine, column, (block) => {
      const later = changesOf(routine, block);
      later.write(
        difference(
          later.read(),
          valuesOf(block).map((row) => dot(row, found)),
        ),
      );
    });
  });

export const sweepBack = (): WasmFunction =>
  overEach((routine, column) => {
    const known = DIRECTIONS.map((i) => routine.variable(NOTHING[i]));
    belowDiagonal(routine, column, (block) =>
      routine.increase(known, combination(valuesOf(block), routine.keepAll(changesOf(routine, block).read()))),
    );
    const item = itemsOf(routine, routine.integer(bodyOf(column)));
    const own = item('changes');
    const found = backward(routine, valuesOf(column), difference(own.read(), known));
    own.write(found);
    item('velocities').add(found);
  });
