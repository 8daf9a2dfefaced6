import type { Vec3 } from '../geometry/vector.js';
import type { BlockMeasureName, BlockMeasures } from './block-measures.js';
import type { BondBreak, BondForces } from './bonds/bond.js';
import type { Cycle } from './cycle.js';
import type { DebrisMeasures } from './debris.js';
import type { Experiment } from './experiment.js';
import type { Reaction } from './joint-result.js';

/** Blocks that move as one in a collapse. */
export interface MechanismPart {
  readonly blocks: readonly string[];
  /** Of the mass of all free blocks. */
  readonly massShare: number;
  /** How far it has turned, °, and how far its centre has moved, m, at the instant that was studied. */
  readonly rotation: number;
  readonly displacement: Vec3;
  /** The line that it turns about, by the right hand. Absent for a part that slides. */
  readonly hinge?: { readonly point: Vec3; readonly direction: Vec3 };
}

export interface Fracture {
  readonly block: string;
  readonly time: number;
  /** Where it was struck, and the stress that the impact gave, Pa. */
  readonly at: Vec3;
  readonly stress: number;
}

/** Lengths in m, angles in degrees, times in s, forces in N. */
export interface Measures extends DebrisMeasures {
  collapsed: boolean;
  fallen: string[];
  fallenMassShare: number;
  maxDisplacement: number;
  maxRotation: number;
  /** Not for a tilt. */
  impactTimes?: number[];
  peakRotations?: number[];
  /**
   * Tilt. The middle of the range from the steepest angle at which the structure came to rest to the lowest at which it
   * fell. Null where it has not fallen at the last angle, and `lastStableAngle` where it does not rest on the level.
   */
  collapseAngle?: number | null;
  lastStableAngle?: number | null;
  firstCollapseAngle?: number | null;
  /** The tangent of `collapseAngle`: the horizontal load at collapse, as a share of the weight. */
  multiplier?: number | null;
  /** Not for a ramp. Where lasting slip or opening begins: `collapseAngle`, if there is none before the fall. */
  onsetAngle?: number | null;
  /** Push. The force is that of all drives, each along its own velocity; the displacement is that of the first. */
  peakForce?: number;
  collapseDisplacement?: number | null;
  /** With a drive that turns: the same in N·m, about the drive's point, and in degrees. */
  peakMoment?: number;
  collapseRotation?: number | null;
  /** With a displacement history that goes out and back: each whole cycle. */
  cycles?: Cycle[];
  /** The moving parts of a collapse under tilt or push, heaviest first. */
  parts?: MechanismPart[];
  /** With bonds: those that broke, in their order; and every bond, at the end or at its break. */
  brokenBonds?: BondBreak[];
  bondForces?: BondForces[];
  /** With brittle blocks: those that split, in their order. */
  fractures?: Fracture[];
  /** By the name of each tracked block. */
  blocks?: Record<string, BlockMeasures>;
  /** By the name of each support: at the end, or for a tilt search at the last stable angle. */
  reactions?: Record<string, Reaction>;
  /** Named by a scenario, after the run. */
  mechanism?: string;
  failureMode?: string;
}

export type MeasureName = keyof Measures | BlockMeasureName;

export interface HealthCheck {
  /** One of those in docs/method.md, or an engine's own. */
  readonly name: string;
  /** Null where the run gave no chance to measure it. */
  readonly value: number | null;
  readonly limit: number;
  readonly unit: string;
}

export interface Health {
  /** False when a check fails or the run diverged. */
  ok: boolean;
  /** The run stopped early, at a number that was not finite or a speed that the loading cannot explain. */
  diverged: boolean;
  /** Each names what is wrong and the setting to change. */
  warnings: string[];
  checks: HealthCheck[];
}

/** The settings that all engines share, and under an engine's name its own. */
export interface SolverSettings {
  step: number;
  substeps: number;
  iterations: number;
  erp: number;
  margin: number;
  [engine: string]: unknown;
}

export interface Result {
  kind: 'result';
  format: 1;
  engine: { name: string; version: string; build?: string };
  freeBlocks: number;
  solver: SolverSettings;
  /** The most by which the adapter grew the shapes, and trimmed the rims of their faces, m. */
  adjustments: { skin: number; trim: number };
  /** The normal stiffness that the joints showed under the structure's weight, Pa/m. Null if it was never at rest on them. */
  jointStiffness?: number | null;
  measures: Measures;
  health: Health;
  /** `restingSteps` are those of the steps that the engine was spared, where there are any. */
  cost: { steps: number; restingSteps?: number; cpuSeconds: number; wallSeconds: number };
  experiment: Experiment;
}

export interface Column {
  readonly name: string;
  readonly unit: string;
  readonly values: number[];
}

/**
 * A run's curves, `time` first. Then, for each tracked block, `NAME.x`, `.y`, `.z`, `.rotationX`, `.rotationY` and
 * `.rotationZ`; the loading (`ground.accelerationX`, `Y` and `Z`; `tilt`; or `push.displacement` and `push.force`);
 * `maxDisplacement`; `energy.kinetic`, `energy.potential` and `energy.input`; and with bonds, `brokenBonds` and, for each
 * named one, `NAME.normal`, `.shear`, `.bending` and `.torsion`.
 */
export type History = readonly Column[];

export interface Run {
  result: Result;
  history: History;
}

export const columnOf = (history: History, name: string): number[] | undefined =>
  history.find((column) => column.name === name)?.values;
