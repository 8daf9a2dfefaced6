import type { Arithmetic, Quaternion, Vector } from './arithmetic.js';
import { END, i32, I32, local, setLocal, type Code, type WasmFunction } from './binary.js';

const [LOOP, IF] = [
  [0x03, 0x40],
  [0x04, 0x40],
];

/** The body of one function, as it is written. */
export class Routine {
  private readonly locals: number[] = [];
  private readonly code: number[] = [];

  /** All of its parameters are integers, as is the result. */
  constructor(
    private readonly arithmetic: Arithmetic,
    private readonly parameters: number,
  ) {}

  do(...statements: Code[]): void {
    for (const statement of statements) this.code.push(...statement);
  }

  /** A new local, which `set` may change. */
  variable(value: Code, type = this.arithmetic.kind.type): Code {
    const index = this.parameters + this.locals.push(type) - 1;
    this.do(value, setLocal(index));
    return local(index);
  }

  /** A value that is computed here, once. */
  keep(value: Code): Code {
    return value === this.arithmetic.ZERO || value === this.arithmetic.ONE ? value : this.variable(value);
  }

  keepAll(values: Vector): Vector {
    return values.map((value) => this.keep(value));
  }

  integer(value: Code): Code {
    return this.variable(value, I32);
  }

  set(variable: Code, value: Code): void {
    this.do(value, [0x21], variable.slice(1));
  }

  /** Adds to some variables. */
  increase(variables: Vector, changes: Vector): void {
    const { plus, ZERO } = this.arithmetic;
    changes.forEach((change, i) => change !== ZERO && this.set(variables[i], plus(variables[i], change)));
  }

  storeAll(address: Code, offset: number, values: Vector): void {
    const { store, width } = this.arithmetic.kind;
    values.forEach((value, i) => this.do(store(address, offset + width * i, value)));
  }

  when(condition: Code, body: () => void): void {
    this.do(condition, IF);
    body();
    this.do([END]);
  }

  while(condition: Code, body: () => void): void {
    this.when(condition, () => {
      this.do(LOOP);
      body();
      this.do(condition, [0x0d, 0, END]);
    });
  }

  /** Counts from one integer up to another, which is left out. */
  count(from: Code, to: Code, stride: number, body: (at: Code) => void): void {
    const [at, end] = [this.integer(from), this.integer(to)];
    this.while(i32.below(at, end), () => {
      body(at);
      this.set(at, i32.add(at, i32.of(stride)));
    });
  }

  /** What a rotation adds to a vector, which keeps its digits where the rotation is small. */
  turnOf(vector: Vector, [x, y, z, w]: Quaternion, sense: 'forward' | 'back' = 'forward'): Vector {
    const { cross, sum, difference, scaled } = this.arithmetic;
    const half = this.keepAll(cross([x, y, z], vector));
    const twice = this.keepAll(sum(half, half));
    return (sense === 'forward' ? sum : difference)(cross([x, y, z], twice), scaled(twice, w));
  }

  rotated(vector: Vector, rotation: Quaternion, sense?: 'back'): Vector {
    return this.keepAll(this.arithmetic.sum(vector, this.turnOf(vector, rotation, sense)));
  }

  end(result: Code = i32.of(0)): WasmFunction {
    return { parameters: this.parameters, locals: this.locals, code: this.code.concat(result) };
  }
}
