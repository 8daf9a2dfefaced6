import type { BodyId } from '../../model/scene.js';
import type { Group } from './groups.js';
import { HELD } from './linkage.js';

/** One body's turn in a Cholesky factorisation, and the bodies still to come that it is then coupled to. */
export interface Turn {
  readonly body: BodyId;
  readonly later: readonly BodyId[];
}

/** Orders a group's bodies by least degree. It gives up once the sum of the squared degrees passes a budget. */
export function eliminationOrder(ends: Int32Array, { bodies, bonds }: Group, budget: number): Turn[] | undefined {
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

  const turns: Turn[] = [];
  while (turns.length < bodies.length) {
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
    turns.push({ body, later });
  }
  return turns;
}
