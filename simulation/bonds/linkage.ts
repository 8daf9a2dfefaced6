import { drivenMass } from '../../adapters/engine.js';
import { composePoses, inversePose, NO_ROTATION, type Pose } from '../../geometry/rotation.js';
import { dot } from '../../geometry/vector.js';
import { LOCKS } from '../../model/block.js';
import { freeIn, GROUND, massOf, type BodyId, type Scene } from '../../model/scene.js';
import { poseIn, ROTATION, STATE_STRIDE } from '../../model/state.js';
import {
  addressOfArray,
  ARRAY_NAMES,
  ARRAYS,
  DOUBLE_BYTES,
  HELD,
  INTEGER_BYTES,
  OF_BODIES,
  SCALARS,
  type ArrayName,
} from './layout.js';
import { routinesOn, type Routines } from './routines/index.js';

/** A locked direction has this many times the mass of everything. */
const LOCKED = 1e12;
const PAGE_BYTES = 2 ** 16;

/** The addresses at which some integers begin and end. */
export interface List {
  readonly from: number;
  readonly to: number;
}

/** The bonds' equations for one step, in the memory of the routines that solve them. layout.ts says what each array is. */
export class Linkage {
  /** Two for each bond. */
  readonly ends: Int32Array;
  /** These three are replaced when the memory grows, so keep none across a call of `reserve`. */
  arrays!: Readonly<Record<ArrayName, Float64Array>>;
  scalars!: Float64Array;
  integers!: Int32Array;
  readonly routines: Routines;
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  /** Each bond's frame as its two bodies carry it. */
  private readonly frames: (readonly Pose[])[];
  private readonly addresses: Record<string, number> = {};
  /** Where the room for the groups' lists and factors begins, and where its free part does. */
  private readonly room: number;
  private end: number;

  constructor(
    private readonly scene: Scene,
    scalars: Record<'step' | 'lead' | 'blockSize', number>,
  ) {
    const { bonds, bodies } = scene;
    const isHeld = (id: BodyId): boolean => id === GROUND || bodies[id].motion === 'fixed';
    this.ends = Int32Array.from(bonds.flatMap((bond) => bond.bodies.map((id) => (isHeld(id) ? HELD : id))));
    this.frames = bonds.map(({ frame, bodies: pair }) =>
      pair.map((id) => (isHeld(id) ? frame : composePoses(inversePose(bodies[id].pose), frame))),
    );
    this.routines = routinesOn(this.memory);
    this.end = DOUBLE_BYTES * (SCALARS.count + ARRAY_NAMES.length);
    for (const name of ARRAY_NAMES) {
      if (name in OF_BODIES) this.end += DOUBLE_BYTES * ARRAYS[name];
      this.addresses[name] = this.end;
      this.end += DOUBLE_BYTES * this.lengthOf(name);
    }
    this.room = this.end;
    this.grow();
    for (const name of ARRAY_NAMES) this.integers[addressOfArray(name) / INTEGER_BYTES] = this.addresses[name];
    for (const name of ['step', 'lead', 'blockSize'] as const) this.scalars[SCALARS[name]] = scalars[name];
    this.describeBodies();
    this.describeBonds(scalars.step);
  }

  /** What the last routine has summed or found. */
  get result(): number {
    return this.scalars[SCALARS.result];
  }

  /** Where one of its bodies has carried a bond's frame. */
  frameOf(bond: number, end: number, state: Float64Array): Pose {
    const id = this.ends[2 * bond + end];
    return id === HELD ? this.frames[bond][end] : composePoses(poseIn(state, id), this.frames[bond][end]);
  }

  /** Forgets all that was reserved. */
  clearRoom(): void {
    this.end = this.room;
  }

  /** Returns the address of so many bytes, which may hold anything. */
  reserve(bytes: number): number {
    const address = this.end;
    this.end += DOUBLE_BYTES * Math.ceil(bytes / DOUBLE_BYTES);
    if (this.end > this.integers.byteLength) this.grow();
    return address;
  }

  list(integers: ArrayLike<number>): List {
    const from = this.reserve(INTEGER_BYTES * integers.length);
    this.integers.set(integers, from / INTEGER_BYTES);
    return { from, to: from + INTEGER_BYTES * integers.length };
  }

  run(routine: keyof Routines, { from, to }: List): void {
    this.routines[routine](from, to);
  }

  private lengthOf(name: ArrayName): number {
    return ARRAYS[name] * (name in OF_BODIES ? this.scene.bodies : this.scene.bonds).length;
  }

  private grow(): void {
    this.memory.grow(Math.max(0, Math.ceil((this.end - this.memory.buffer.byteLength) / PAGE_BYTES)));
    const { buffer } = this.memory;
    const views = ARRAY_NAMES.map((name) => [
      name,
      new Float64Array(buffer, this.addresses[name], this.lengthOf(name)),
    ]);
    this.arrays = Object.fromEntries(views);
    this.scalars = new Float64Array(buffer);
    this.integers = new Int32Array(buffer);
  }

  private describeBodies(): void {
    const { scene, arrays } = this;
    const [heavy, total] = [drivenMass(scene), massOf(scene, freeIn(scene.bodies))];
    scene.bodies.forEach(({ mass, inertia, lock, motion, size }, id) => {
      const isDriven = motion === 'driven';
      const locks = LOCKS.map((name, i) =>
        (isDriven ? i >= 3 : lock.includes(name)) ? LOCKED * total * (i < 3 ? 1 : dot(size, size)) : 0,
      );
      const constants = [isDriven ? heavy : mass, ...inertia, motion === 'free' ? mass : 0, ...locks];
      arrays.constants.set(constants, ARRAYS.constants * id);
    });
    this.scalars.set(NO_ROTATION, this.addresses.state / DOUBLE_BYTES + STATE_STRIDE * HELD + ROTATION);
  }

  private describeBonds(step: number): void {
    this.integers.set(this.ends, this.addresses.ends / INTEGER_BYTES);
    this.scene.bonds.forEach(({ stiffness, damping }, bond) => {
      const put = (name: ArrayName, values: readonly number[]): void =>
        this.arrays[name].set(values, ARRAYS[name] * bond);
      put('frames', [...this.frames[bond][0].rotation, ...this.frames[bond][1].position]);
      put(
        'gains',
        stiffness.map((k, i) => step * (step + damping[i]) * k),
      );
      put(
        'loadings',
        damping.map((time) => 1 / (step + time)),
      );
      put(
        'compliances',
        stiffness.map((k) => 1 / (k || 1)),
      );
    });
  }
}
