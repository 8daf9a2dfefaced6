export type State = readonly number[];
export type Derivative = (time: number, state: State) => State;

export interface Instant {
  readonly time: number;
  readonly state: State;
}

export interface OdeOptions {
  /** The error allowed in each step, for each component: this times 1 + its size. */
  readonly tolerance: number;
  /** Integration ends at the first instant at which this holds. It is looked for at the end of each step. */
  readonly event?: (time: number, state: State) => boolean;
}

/** Dormand and Prince's pair of orders 5 and 4. The last stage's weights give the solution. */
const NODES = [1 / 5, 3 / 10, 4 / 5, 8 / 9, 1, 1];
const STAGES = [
  [1 / 5],
  [3 / 40, 9 / 40],
  [44 / 45, -56 / 15, 32 / 9],
  [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729],
  [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656],
  [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
];
const ERROR_WEIGHTS = [71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40];

/** As a share of the time: a few units of its last digit. */
const SHORTEST_STEP = 1e-15;
/** Halvings that place an event within 1e-12 of a step. */
const BISECTIONS = 40;

/** Integrates with steps of its own choice, up to `end` or to just past the first event. */
export function integrate(derivative: Derivative, start: Instant, end: number, options: OdeOptions): Instant {
  const { tolerance, event = () => false } = options;
  let now = start;
  let step = end - start.time;
  while (now.time < end) {
    const time = Math.min(end, now.time + step);
    const { state, error } = stepTo(derivative, now, time);
    const excess = error / tolerance;
    step = (time - now.time) * Math.min(5, Math.max(0.2, 0.9 * excess ** -0.2));
    if (!(excess <= 1)) {
      if (step > SHORTEST_STEP * Math.abs(now.time)) continue;
      throw new Error(`The equation has no smooth solution past t = ${now.time}.`);
    }
    if (event(time, state)) {
      const from = now;
      const at = firstInstant(from.time, time, (t) => event(t, stepTo(derivative, from, t).state));
      return { time: at, state: stepTo(derivative, from, at).state };
    }
    now = { time, state };
  }
  return now;
}

/** The time at which something starts to hold, given that it does not `before` and does `after`. */
export function firstInstant(before: number, after: number, holds: (time: number) => boolean): number {
  for (let i = 0; i < BISECTIONS; i++) {
    const middle = (before + after) / 2;
    if (middle <= before) break;
    if (holds(middle)) after = middle;
    else before = middle;
  }
  return after;
}

function stepTo(derivative: Derivative, from: Instant, time: number): { state: State; error: number } {
  const step = time - from.time;
  const slopes = [derivative(from.time, from.state)];
  const change = (weights: number[], i: number): number =>
    step * weights.reduce((sum, weight, k) => sum + weight * slopes[k][i], 0);
  let state = from.state;
  STAGES.forEach((weights, stage) => {
    state = from.state.map((value, i) => value + change(weights, i));
    slopes.push(derivative(from.time + NODES[stage] * step, state));
  });
  const errors = state.map((value, i) => Math.abs(change(ERROR_WEIGHTS, i)) / (1 + Math.abs(value)));
  return { state, error: Math.max(...errors) };
}
