import { unitOfColumn } from '../formats/history-csv.js';
import type { Experiment } from '../model/experiment.js';
import type { Measured } from '../model/measured.js';
import { stageOf } from '../simulation/stage.js';
import type { Reference, ReferenceCurve } from './comparison.js';
import { publishedReferences, type ScenarioChoice } from './published-references.js';
import { rockingReference } from './rocking-reference.js';
import { tiltReferences, type BoundOptions } from './tilt-references.js';

/**
 * All that is known of an experiment without running it. For each measure the best reference comes first: the user's
 * own, then the laboratory's, theory's, other programs' and the upper bound.
 */
export async function findReferences(
  experiment: Experiment,
  scenario?: ScenarioChoice,
  options: BoundOptions = {},
): Promise<{ references: Reference[]; curves: ReferenceCurve[] }> {
  const scene = stageOf(experiment).scene;
  const { history, ...measured } = experiment.measured ?? {};
  const rocking = rockingReference(experiment, scene);
  const references = [
    ...measuredReferences(measured),
    ...(scenario ? publishedReferences(experiment, scenario) : []),
    ...(rocking?.references ?? []),
    ...(await tiltReferences(experiment, scene, options)),
  ];
  return { references, curves: [...(history ? [measuredCurve(history)] : []), ...(rocking ? [rocking.curve] : [])] };
}

function measuredReferences(measured: Omit<Measured, 'history'>): Reference[] {
  return Object.entries(measured).flatMap(([measure, value]) =>
    value === undefined
      ? []
      : { measure: measure as keyof typeof measured, value, kind: 'measured', source: 'your measurement' },
  );
}

function measuredCurve({ source, of, times, values }: NonNullable<Measured['history']>): ReferenceCurve {
  return {
    kind: 'measured',
    source: source ?? 'your measurement',
    times,
    column: { name: of, unit: unitOfColumn(of) ?? '', values },
  };
}
