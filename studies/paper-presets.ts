import type { SolverOverrides } from '../adapters/engine.js';

/** What to lay over an engine's `stock` settings, and each of the paper's settings that the engine cannot honour. */
interface PaperPreset {
  readonly overrides: SolverOverrides;
  readonly unhonoured: string[];
}

export const PAPER_PRESETS: Record<'han' | 'wang', (engineName: string) => PaperPreset> = {
  /** Han (2023), in Blender: 50 frames and 10,000 steps a second. */
  han: (engineName) => ({
    overrides: { step: 0.02, substeps: 200, iterations: 1000, margin: 1e-6 },
    unhonoured: [
      "Han's lock on every turn but one belongs to the experiment: forced-rocking has it, and any block can be given `lock`",
      ...(engineName === 'bullet' ? [] : ['10,000 searches for contacts a second: substeps may share one search']),
    ],
  }),
  /** Wang et al., in PyBullet 3.2.6. */
  wang: () => ({
    overrides: { step: 0.001, substeps: 1, iterations: 10, erp: 0.95 },
    unhonoured: [
      'contact stiffness 1e9 N/m and damping 10 N·s/m: the engine has no such settings',
      "PyBullet's solver for articulated bodies, with its implicit friction cone",
      "Wang's ramp, 30 mm blocks and gravity of 9.8 belong to the experiment: see docs/scenarios.md",
    ],
  }),
};
