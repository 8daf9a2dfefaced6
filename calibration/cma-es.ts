import type { Point } from './space.js';

type Matrix = number[][];

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
/** A wider spread would put most samples on the cube's faces. */
const WIDEST = 0.5;

export const usualPopulation = (dimensions: number): number => 4 + Math.floor(3 * Math.log(dimensions));

/**
 * The covariance matrix adaptation evolution strategy in the unit cube, with the constants of Hansen's tutorial
 * (arXiv:1604.00772) and positive weights. It whitens steps by the covariance's Cholesky factor, and so needs no
 * eigenvectors. It uses only the order of the losses.
 */
export class CmaEs {
  private readonly weights: number[];
  /** The number of equal parents that the weights amount to. */
  private readonly parents: number;
  private covariance: Matrix;
  private factor: Matrix;
  private stepPath: number[];
  private shapePath: number[];
  private generation = 0;

  constructor(
    private mean: Point,
    private step: number,
    private readonly population: number,
    private readonly random: () => number,
  ) {
    const raw = Array.from({ length: population >> 1 }, (_, i) => Math.log((population + 1) / 2 / (i + 1)));
    this.weights = raw.map((weight) => weight / sum(raw));
    this.parents = 1 / sum(this.weights.map((weight) => weight ** 2));
    this.covariance = this.factor = mean.map((_, i) => mean.map((_, j) => Number(i === j)));
    this.stepPath = this.shapePath = mean.map(() => 0);
  }

  /** The largest standard deviation along an axis. */
  get spread(): number {
    return this.step * Math.sqrt(Math.max(...this.covariance.map((row, i) => row[i])));
  }

  /** The next generation. A sample outside the cube is moved on to its face. */
  ask(): Point[] {
    const normal = (): number => Math.sqrt(-2 * Math.log(1 - this.random())) * Math.cos(2 * Math.PI * this.random());
    return Array.from({ length: this.population }, () => {
      const draws = this.mean.map(normal);
      return this.factor.map((row, i) => {
        const share = this.mean[i] + this.step * sum(row.map((entry, j) => entry * draws[j]));
        return Math.min(Math.max(share, 0), 1);
      });
    });
  }

  /** Takes the generation that `ask` gave, and a loss for each of its points. */
  tell(points: readonly Point[], losses: readonly number[]): void {
    const { weights, parents, mean } = this;
    const n = mean.length;
    const order = [...points.keys()].sort((a, b) => losses[a] - losses[b]);
    const moves = weights.map((_, rank) => points[order[rank]].map((share, i) => (share - mean[i]) / this.step));
    const move = mean.map((_, i) => sum(weights.map((weight, rank) => weight * moves[rank][i])));
    this.mean = mean.map((share, i) => share + this.step * move[i]);

    const stepRate = (parents + 2) / (n + parents + 5);
    const damping = 1 + stepRate + 2 * Math.max(0, Math.sqrt((parents - 1) / (n + 1)) - 1);
    const pathRate = (4 + parents / n) / (n + 4 + (2 * parents) / n);
    const rankOne = 2 / ((n + 1.3) ** 2 + parents);
    const rankMany = Math.min(1 - rankOne, (2 * (parents - 1.75 + 1 / parents)) / ((n + 2) ** 2 + parents));
    const follow = (path: number[], rate: number, by: number[]): number[] =>
      path.map((entry, i) => (1 - rate) * entry + Math.sqrt(rate * (2 - rate) * parents) * by[i]);

    this.stepPath = follow(this.stepPath, stepRate, solveLower(this.factor, move));
    const pace = Math.hypot(...this.stepPath) / (Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n)));
    const isRacing = pace / Math.sqrt(1 - (1 - stepRate) ** (2 * ++this.generation)) > 1.4 + 2 / (n + 1);
    this.shapePath = follow(this.shapePath, pathRate, isRacing ? move.map(() => 0) : move);
    const kept = 1 - rankOne - rankMany + (isRacing ? rankOne * pathRate * (2 - pathRate) : 0);
    this.covariance = this.covariance.map((row, i) =>
      row.map(
        (entry, j) =>
          kept * entry +
          rankOne * this.shapePath[i] * this.shapePath[j] +
          rankMany * sum(weights.map((weight, rank) => weight * moves[rank][i] * moves[rank][j])),
      ),
    );
    this.factor = cholesky(this.covariance);

    this.step *= Math.exp(Math.min(1, (stepRate / damping) * (pace - 1)));
    // On one tread of a stepped loss the order says nothing, and only a wider search finds the next.
    const isFlat = losses[order[0]] === losses[order[Math.floor(0.7 * order.length)]];
    if (isFlat) this.step *= Math.exp(0.2 + stepRate / damping);
    this.step *= Math.min(1, WIDEST / this.spread);
  }
}

/** Samples that all lie on one face leave the covariance singular, so a pivot is kept above this share of its entry. */
const LEAST_PIVOT = 1e-14;

function cholesky(matrix: Matrix): Matrix {
  const factor = matrix.map((row) => row.map(() => 0));
  matrix.forEach((row, i) => {
    for (let j = 0; j <= i; j++) {
      const rest = row[j] - sum(factor[i].slice(0, j).map((entry, k) => entry * factor[j][k]));
      factor[i][j] = i === j ? Math.sqrt(Math.max(rest, LEAST_PIVOT * row[i], 1e-200)) : rest / factor[j][j];
    }
  });
  return factor;
}

function solveLower(factor: Matrix, values: readonly number[]): number[] {
  const solution: number[] = [];
  factor.forEach((row, i) => solution.push((values[i] - sum(solution.map((x, j) => row[j] * x))) / row[i]));
  return solution;
}
