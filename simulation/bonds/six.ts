// Six-by-six matrices, row after row in flat arrays. They are used in every step, and so make no arrays.

export const SIX = 6;
export const BLOCK = SIX * SIX;

/** Replaces the lower triangle of a positive definite matrix by its Cholesky factor, with the diagonal inverted. */
export function factor(m: Float64Array, at: number): void {
  for (let i = 0; i < SIX; i++) {
    const row = at + SIX * i;
    for (let j = 0; j <= i; j++) {
      const other = at + SIX * j;
      let sum = m[row + j];
      for (let k = 0; k < j; k++) sum -= m[row + k] * m[other + k];
      m[row + j] = j < i ? sum * m[other + j] : 1 / Math.sqrt(sum);
    }
  }
}

/** x becomes L⁻¹ x, for a factor L. */
export function forward(l: Float64Array, at: number, x: Float64Array, from: number): void {
  for (let i = 0, row = at; i < SIX; i++, row += SIX) {
    let sum = x[from + i];
    for (let k = 0; k < i; k++) sum -= l[row + k] * x[from + k];
    x[from + i] = sum * l[row + i];
  }
}

/** x becomes L⁻ᵀ x. */
export function backward(l: Float64Array, at: number, x: Float64Array, from: number): void {
  for (let i = SIX - 1; i >= 0; i--) {
    let sum = x[from + i];
    for (let k = i + 1; k < SIX; k++) sum -= l[at + SIX * k + i] * x[from + k];
    x[from + i] = sum * l[at + SIX * i + i];
  }
}

export function solve(l: Float64Array, at: number, x: Float64Array, from: number): void {
  forward(l, at, x, from);
  backward(l, at, x, from);
}

/** y gains sign × M x. */
export function addProduct(
  y: Float64Array,
  to: number,
  sign: number,
  m: Float64Array,
  at: number,
  x: Float64Array,
  from: number,
): void {
  const x0 = x[from];
  const x1 = x[from + 1];
  const x2 = x[from + 2];
  const x3 = x[from + 3];
  const x4 = x[from + 4];
  const x5 = x[from + 5];
  for (let i = 0, r = at; i < SIX; i++, r += SIX) {
    y[to + i] += sign * (m[r] * x0 + m[r + 1] * x1 + m[r + 2] * x2 + m[r + 3] * x3 + m[r + 4] * x4 + m[r + 5] * x5);
  }
}

/** y gains sign × Mᵀ x. */
export function addTransposedProduct(
  y: Float64Array,
  to: number,
  sign: number,
  m: Float64Array,
  at: number,
  x: Float64Array,
  from: number,
): void {
  const x0 = x[from];
  const x1 = x[from + 1];
  const x2 = x[from + 2];
  const x3 = x[from + 3];
  const x4 = x[from + 4];
  const x5 = x[from + 5];
  for (let i = 0, c = at; i < SIX; i++, c++) {
    y[to + i] += sign * (m[c] * x0 + m[c + 6] * x1 + m[c + 12] * x2 + m[c + 18] * x3 + m[c + 24] * x4 + m[c + 30] * x5);
  }
}
