import type { StudyInput } from '../formats/study-file.js';
import { penaCells } from '../validation/suites/pena.js';

type Cases = StudyInput['fit'];

const released = (...blocks: [width: number, height: number, release: number][]): Cases =>
  blocks.map(([width, height, release]) => ({
    name: `${width} × ${height} m, ${release} α`,
    experiment: 'housner',
    set: { width, height, release, duration: 3 },
  }));

const walls = (...specimens: string[]): Cases =>
  specimens.map((specimen) => ({ name: specimen, experiment: 'tilt-wall', set: { specimen } }));

/** Every other cell of the table, from the first (0) or the second (1). */
const halfOfPena = (parity: number): Cases =>
  penaCells()
    .filter((_, i) => i % 2 === parity)
    .map(({ name, set }) => ({ name, experiment: 'pena', set }));

export const BUILT_IN_STUDIES: Record<string, { readonly summary: string; study(): StudyInput }> = {
  'rocking-solver': {
    summary: 'ERP, margin and substeps against the rocking equation, from a coarse start',
    study: () => ({
      set: { 'solver.step': 0.002, 'solver.substeps': 1, 'solver.erp': 0.2, 'solver.margin': 0.005 },
      tune: {
        'solver.erp': { range: [0, 0.95] },
        'solver.margin': { range: [1e-6, 1e-2], log: true },
        'solver.substeps': { range: [1, 32], log: true },
      },
      fit: released([0.25, 1, 0.5], [0.5, 1, 0.8], [0.4, 2.4, 0.3]),
      heldOut: released([0.17, 1, 0.7], [0.6, 1.5, 0.5], [1, 2.75, 0.2]),
      budget: 60,
    }),
  },
  'pena-contact': {
    summary: "Friction and chamfer against half of Peña's table, with the other half held out",
    study: () => ({
      tune: { friction: { range: [0.2, 0.9] }, chamfer: { range: [0, 0.02] } },
      fit: halfOfPena(0),
      heldOut: halfOfPena(1),
      budget: 30,
    }),
  },
  'wall-joints': {
    summary: 'The head-joint gap against the walls S1, S5 and S7, with S6, S8 and S10 held out',
    study: () => ({
      tune: { gap: { range: [2e-5, 2e-3], log: true } },
      fit: walls('S1', 'S5', 'S7'),
      heldOut: walls('S6', 'S8', 'S10'),
      budget: 10,
    }),
  },
};
