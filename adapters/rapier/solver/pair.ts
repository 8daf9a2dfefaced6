import { f32x4, i32, type Code } from '../../../wasm/binary.js';
import { floatOf } from './header.js';
import {
  combination,
  cross,
  difference,
  dot,
  LANES,
  loadAll,
  minus,
  plus,
  product,
  sum,
  times,
  WIDTH,
  ZERO,
  type Routine,
  type Vector,
} from './lanes.js';
import { BODY, FLAGS, MOBILITY, PAIR, POINT } from './layout.js';

export const SIDES = [0, 1];
/** The axis of the normal, after the two tangents. */
export const ACROSS = 2;
/** The parts of a twist that open a joint, those that a point's slip has, and those that only slip has. */
export const OPENING = [2, 3, 4];
export const SLIPPING = [0, 1, 3, 4, 5];
export const IN_PLANE = [0, 1, 5];

/** Six values, with those given in the parts named. */
export const spread = (parts: readonly number[], values: Vector): Vector =>
  [0, 1, 2, 3, 4, 5].map((part) => values[parts.indexOf(part)] ?? ZERO);
export const picked = (parts: readonly number[], values: Vector): Vector => parts.map((part) => values[part]);

/** The wrench of an impulse at a point. For a unit impulse, it also picks that point's speed out of a twist. */
export const wrenchOf = (impulse: Vector, at: Vector): Vector => [...impulse, ...cross(at, impulse)];

/** The code that reads and changes one `PAIR`. */
export class Pair {
  constructor(
    private readonly routine: Routine,
    readonly at: Code,
  ) {}

  field(name: keyof typeof PAIR): Code {
    return f32x4.load(this.at, PAIR[name]);
  }

  flag(name: keyof typeof FLAGS): Code {
    return i32.load(this.at, PAIR.flags + FLAGS[name]);
  }

  setFlag(name: keyof typeof FLAGS, value: Code): void {
    this.routine.do(i32.store(this.at, PAIR.flags + FLAGS[name], value));
  }

  /** Their addresses. */
  bodies(side: number): Code[] {
    return [0, 1, 2, 3].map((lane) => this.routine.integer(i32.load(this.at, PAIR.bodies + 4 * (LANES * side + lane))));
  }

  overPoints(body: (point: Code) => void): void {
    const first = i32.add(this.at, i32.of(PAIR.size));
    this.routine.count(first, i32.add(first, i32.times(this.flag('pointCount'), i32.of(POINT.size))), POINT.size, body);
  }

  /** From the velocity and the spin of each body. */
  twistOf(velocities: (side: number) => Vector): Vector {
    const { routine } = this;
    const [first, second] = SIDES.map((side) => {
      const velocity = routine.keepAll(velocities(side));
      const spin = velocity.slice(3);
      return [...routine.keepAll(sum(velocity.slice(0, 3), cross(spin, this.arm(side)))), ...spin];
    });
    const relative = routine.keepAll(difference(first, second));
    return [0, 3].flatMap((from) => this.axes().map((axis) => dot(axis, relative.slice(from))));
  }

  twist(): Vector {
    return this.twistOf((side) => this.routine.gather(this.bodies(side), BODY.velocity, 6));
  }

  /** What a wrench adds to the velocity and the spin of the first body, and takes from those of the second. */
  responseTo(wrench: Vector): (side: number) => Vector {
    const { routine } = this;
    const [impulse, moment] = [0, 3].map((from) => routine.keepAll(combination(this.axes(), wrench.slice(from))));
    return (side) => {
      const torque = routine.keepAll(sum(moment, cross(this.arm(side), impulse)));
      const mobility = loadAll(this.at, PAIR.mobility + MOBILITY * side, 9);
      const [xx, xy, xz, yy, yz, zz] = mobility.slice(3);
      const rows = [
        [xx, xy, xz],
        [xy, yy, yz],
        [xz, yz, zz],
      ];
      return [...product(impulse, mobility), ...rows.map((row) => dot(row, torque))];
    };
  }

  apply(wrench: Vector): void {
    const response = this.responseTo(wrench);
    for (const side of SIDES) {
      const change = this.routine.keepAll(response(side));
      const bodies = this.bodies(side);
      // Adding body by body saves gathering the velocities again.
      this.routine.scatter(bodies, BODY.velocity, change, side === 0 ? plus : minus);
    }
  }

  /** Follows the bodies' moves and turns since the step began. */
  measureGaps(): void {
    const { routine } = this;
    const [tangent, other, normal] = this.axes();
    const across = routine.keepAll(normal);
    const [first, second] = SIDES.map((side) => {
      const bodies = this.bodies(side);
      const tilt = routine.keepAll(routine.turnOf(across, routine.gather(bodies, BODY.turn, 4), 'back'));
      const shift = plus(dot(across, routine.gather(bodies, BODY.move, 3)), dot(tilt, this.arm(side)));
      return [...tilt, routine.keep(shift)];
    });
    const apart = routine.keepAll(difference(first, second));
    const slopes = routine.keepAll([dot(tangent, apart), dot(other, apart)]);
    const perSubstep = routine.keep(floatOf('perSubstep'));
    this.overPoints((point) => {
      const gap = plus(f32x4.load(point, POINT.firstGap), plus(apart[3], dot(slopes, loadAll(point, POINT.at, 2))));
      routine.storeAll(point, POINT.closing, [times(gap, perSubstep)]);
    });
  }

  private axes(): Vector[] {
    return [0, 1, 2].map((axis) => loadAll(this.at, PAIR.axes + 3 * WIDTH * axis, 3));
  }

  private arm(side: number): Vector {
    return this.routine.keepAll(loadAll(this.at, PAIR.arms + 3 * WIDTH * side, 3));
  }
}
