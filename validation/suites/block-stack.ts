import { mustEqual, ofMeasure, type Case, type Suite } from '../suite.js';

/** m/s and mm */
export const STACK_VELOCITIES = [0.25, 0.35, 0.45, 0.55, 0.65];
export const STACK_GAPS = [2, 5, 10, 20, 40];

export const stackCaseName = (velocity: number, gap: number): string => `${velocity} m/s, ${gap} mm`;

function stackCase(velocity: number, gap: number): Case {
  return {
    name: stackCaseName(velocity, gap),
    scenario: 'block-stack',
    set: { velocity, gap: gap / 1000 },
    quick: velocity === 0.35 && gap === 10,
    judge: ({ result: { measures, health } }) => [
      { measure: 'failureMode', value: measures.failureMode ?? null, reference: null, unit: '', tolerance: null },
      mustEqual('healthy', health.ok, true),
    ],
  };
}

export const blockStack: Suite = {
  summary: "The outcomes of Čeh's stack of three, over the base's velocity and the gap to the stopper",
  tolerances: [
    'The block size is assumed, and the published map is not at hand as numbers, so the outcomes are shown and not judged. Each run must pass its health checks.',
  ],
  cases: () => STACK_VELOCITIES.flatMap((velocity) => STACK_GAPS.map((gap) => stackCase(velocity, gap))),
  targets: [
    {
      name: 'cells on which the engines agree',
      unit: '%',
      comparesEngines: true,
      figure(checks) {
        const outcomes = ofMeasure(checks, 'failureMode');
        const cells = [...new Set(outcomes.map((check) => check.case))];
        const agree = (cell: string): boolean =>
          new Set(outcomes.filter((check) => check.case === cell).map(({ value }) => value)).size === 1;
        return (100 * cells.filter(agree).length) / cells.length;
      },
    },
  ],
};
