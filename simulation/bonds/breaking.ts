import { BREAK_MODES, type BreakMode } from '../../model/bonds/schema.js';
import type { Bond } from '../../model/scene.js';
import { BONDS } from '../tolerances.js';
import { SIX } from './layout.js';

/** A bond's load against its normal: N and N·m, with tension positive. */
export type Resultants = Record<'normal' | 'shear' | 'bending' | 'torsion', number>;

/** Splits the six loads at a place of an array. */
export function resolveLoad({ normal }: Bond, loads: Float64Array, at: number): Resultants {
  const [pushing, twisting] = [along(loads, at, normal, 0), along(loads, at + 3, normal, 0)];
  return {
    normal: 0 - pushing,
    shear: across(loads, at, pushing),
    bending: across(loads, at + 3, twisting),
    torsion: Math.abs(twisting),
  };
}

const along = (vector: Float64Array, at: number, axis: ArrayLike<number>, from: number): number =>
  vector[at] * axis[from] + vector[at + 1] * axis[from + 1] + vector[at + 2] * axis[from + 2];

const across = (vector: Float64Array, at: number, along: number): number =>
  Math.sqrt(Math.max(0, vector[at] ** 2 + vector[at + 1] ** 2 + vector[at + 2] ** 2 - along ** 2));

/** Whether a dry joint would carry the load without opening or sliding. */
export function staysShut(bond: Bond, loads: Float64Array, at: number): boolean {
  const { capacity } = bond;
  if (!capacity || !('section' in capacity)) return false;
  const { corners, area, radius, aboutY, aboutZ } = capacity.section;
  const { normal, shear, torsion } = resolveLoad(bond, loads, at);
  const grip = -BONDS.shutShare * normal;
  if (!(shear + (torsion * radius * area) / (aboutY + aboutZ) < capacity.dryFriction * grip)) return false;
  // The centre of pressure must be on the same side of each edge as the face's own centre.
  const y = -loads[at + 5] / grip;
  const z = loads[at + 4] / grip;
  for (let i = 0; i < corners.length; i += 2) {
    const next = (i + 2) % corners.length;
    const across = corners[next + 1] - corners[i + 1];
    const along = corners[i] - corners[next];
    if ((across * y + along * z) / (across * corners[i] + along * corners[i + 1]) > 1) return false;
  }
  return true;
}

const [TENSION, COMPRESSION, SHEAR, BENDING, TORSION] = BREAK_MODES.keys();

/**
 * What is kept of a bond: one over its limit or strength in each mode, but that in shear itself, and then these. Only a face has an area. The bending
 * stress at each of its corners, for a unit moment about y and about z, comes last.
 */
const [NORMAL, FRICTION, PER_AREA, TWIST_STRESS, CORNERS] = [5, 8, 9, 10, 11];

function recordOf({ normal, capacity }: Bond): number[] {
  if (!capacity) return [];
  const kept = (limitOf: (mode: BreakMode) => number): number[] =>
    BREAK_MODES.map((mode) => (mode === 'shear' ? limitOf(mode) : 1 / limitOf(mode)));
  if ('limits' in capacity) return [...kept((mode) => capacity.limits[mode]), ...normal, capacity.friction, 0, 0];
  const { area, aboutY, aboutZ, radius, corners } = capacity.section;
  const strengths = kept((mode) => capacity.strength[mode === 'torsion' ? 'shear' : mode]);
  const stresses = corners.map((_, i) => (i % 2 ? -corners[i - 1] / aboutZ : corners[i + 1] / aboutY));
  return [...strengths, ...normal, capacity.friction, 1 / area, radius / (aboutY + aboutZ), ...stresses];
}

/** Finds how much of its strength a bond uses. It runs for each bond in each step, so it works on flat arrays. */
export class Gauge {
  private readonly uses = new Float64Array(BREAK_MODES.length);
  private readonly records: Float64Array;
  private readonly starts: Int32Array;

  constructor(bonds: readonly Bond[]) {
    const records = bonds.map(recordOf);
    this.records = Float64Array.from(records.flat());
    this.starts = new Int32Array(bonds.length + 1);
    records.forEach(({ length }, bond) => (this.starts[bond + 1] = this.starts[bond] + length));
  }

  /** Of the last bond that was read: the way in which it is nearest to breaking. */
  get mode(): BreakMode {
    return BREAK_MODES[this.uses.indexOf(Math.max(...this.uses))];
  }

  /** Raises the bond's peak to the share that it uses now. It breaks at 1. */
  read(bond: number, loads: Float64Array, peaks: Float64Array): void {
    const { uses, records } = this;
    const own = this.starts[bond];
    const end = this.starts[bond + 1];
    if (own === end) return;
    const at = SIX * bond;
    const pushing = along(loads, at, records, own + NORMAL);
    const twisting = along(loads, at + 3, records, own + NORMAL);
    const shear = across(loads, at, pushing);
    const friction = pushing > 0 ? records[own + FRICTION] * pushing : 0;
    const perArea = records[own + PER_AREA];
    if (perArea === 0) {
      uses[TENSION] = -pushing * records[own + TENSION];
      uses[COMPRESSION] = pushing * records[own + COMPRESSION];
      uses[SHEAR] = shear / (records[own + SHEAR] + friction);
      uses[BENDING] = across(loads, at + 3, twisting) * records[own + BENDING];
      uses[TORSION] = Math.abs(twisting) * records[own + TORSION];
    } else {
      let pulled = 0;
      let pressed = 0;
      for (let i = own + CORNERS; i < end; i += 2) {
        const pressure = loads[at + 4] * records[i] + loads[at + 5] * records[i + 1];
        if (pressure > pressed) pressed = pressure;
        if (-pressure > pulled) pulled = -pressure;
      }
      const mean = -pushing * perArea;
      const tension = mean > 0 ? mean : 0;
      uses[COMPRESSION] = (pressed - mean) * records[own + COMPRESSION];
      // Compression must be undone before an edge is pulled.
      const edge = pulled + (mean - tension);
      this.combine(TENSION, tension * records[own + TENSION], BENDING, edge * records[own + BENDING]);
      const perGrip = 1 / (records[own + SHEAR] + friction * perArea);
      this.combine(
        SHEAR,
        shear * perArea * perGrip,
        TORSION,
        Math.abs(twisting) * records[own + TWIST_STRESS] * perGrip,
      );
    }
    for (let mode = 0; mode < uses.length; mode++) if (uses[mode] > peaks[bond]) peaks[bond] = uses[mode];
  }

  /** Two stresses that add at the worst corner. The larger names the mode. */
  private combine(mode: number, use: number, otherMode: number, otherUse: number): void {
    this.uses[mode] = use >= otherUse ? use + otherUse : 0;
    this.uses[otherMode] = use >= otherUse ? 0 : use + otherUse;
  }
}
