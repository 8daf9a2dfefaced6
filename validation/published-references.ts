import { isDeepStrictEqual } from 'node:util';
import { factsIn, findFact, numbersOf, type Fact } from '../data/facts.js';
import { toDegrees, toRadians } from '../geometry/vector.js';
import { experimentSchema, type Experiment } from '../model/experiment.js';
import { arch } from '../scenarios/arch.js';
import { SCENARIOS } from '../scenarios/index.js';
import { jointTwist } from '../scenarios/joint-twist.js';
import { pena } from '../scenarios/pena.js';
import type { Scenario } from '../scenarios/scenario.js';
import { shearWall } from '../scenarios/shear-wall.js';
import { tiltWall, wallPlan } from '../scenarios/tilt-wall.js';
import { stageOf } from '../simulation/stage.js';
import { twistStrength } from '../theory/twist.js';
import type { Reference, ReferenceKind } from './comparison.js';
import type * as z from 'zod';

export interface ScenarioChoice {
  readonly name: string;
  readonly parameters: Readonly<Record<string, unknown>>;
}

type ParametersOf<Given extends Scenario> = z.output<Given['parameters']>;

/** What the papers give for a scenario, as long as its parameters and loading are those of a published case. */
export function publishedReferences(experiment: Experiment, { name, parameters }: ScenarioChoice): Reference[] {
  if (!Object.hasOwn(SCENARIOS, name)) return [];
  const scenario = SCENARIOS[name];
  const own = experimentSchema.parse(scenario.build(scenario.parameters.parse(parameters)));
  if ([essenceOf, tiesOf].some((partOf) => !isDeepStrictEqual(partOf(own), partOf(experiment)))) return [];
  if (scenario === tiltWall) return wallReferences(tiltWall.parameters.parse(parameters));
  if (scenario === pena) return penaReferences(pena.parameters.parse(parameters), experiment);
  if (scenario === shearWall)
    return isDeepStrictEqual(own.loading, experiment.loading)
      ? shearWallReferences(shearWall.parameters.parse(parameters))
      : [];
  if (scenario === jointTwist) return twistReferences(jointTwist.parameters.parse(parameters), experiment);
  return scenario === arch ? archReferences(arch.parameters.parse(parameters)) : [];
}

/** The loading without what only says how long or how finely it is run. */
function essenceOf({ loading }: Experiment): unknown {
  if (loading.kind === 'tilt') return ['tilt', loading.azimuth];
  return loading.kind === 'shake' ? ['shake', loading.x, loading.y, loading.z] : [loading.kind];
}

/** What was published for dry joints says nothing of the same blocks bonded or loaded. */
const tiesOf = ({ bonds = [], springs, loads = [], blocks }: Experiment): unknown => [
  loads,
  bonds,
  springs,
  blocks.some(({ segments, brittle }) => segments ?? brittle),
];

function cite(fact: Fact, measure: Reference['measure'], kind: ReferenceKind, value: Reference['value']): Reference {
  return { measure, value, kind, source: fact.source };
}

function wallReferences(given: ParametersOf<typeof tiltWall>): Reference[] {
  const plan = wallPlan(given);
  const angles = factsIn('tilt-walls').filter(({ quantity }) => quantity === 'collapseAngle');
  const isAssumed = (specimen: string): boolean => findFact('tilt-walls', specimen, 'facade')!.mark === 'assumed';
  const alike = angles
    .map((fact) => fact.case)
    .filter((specimen) => specimen === given.specimen || !(isAssumed(specimen) || isAssumed(given.specimen)))
    .filter((specimen) => isDeepStrictEqual(wallPlan(tiltWall.parameters.parse({ specimen })), plan));
  // A block quoted as 30 mm high is reconstructed as 28 mm; further from that, it is another wall.
  if (!alike.length || Math.abs(given.blockHeight / numbersOf('tilt-walls', 'marble')('height') - 1) > 0.1) return [];
  const tested = alike.includes(given.specimen) ? given.specimen : alike[0];
  const found = (quantity: string, specimens: string[]): Fact[] =>
    specimens.flatMap((specimen) => findFact('tilt-walls', specimen, quantity) ?? []);
  const [mechanism] = found('mechanism', [tested]);
  const references = [
    ...found('collapseAngle', [tested, ...alike.filter((specimen) => specimen !== tested)]).map((fact) => ({
      ...cite(fact, 'collapseAngle', 'laboratory', Number(fact.value)),
      source: `${fact.source}, ${fact.case}`,
    })),
    cite(mechanism, 'mechanism', 'laboratory', mechanism.value),
    ...[...found('collapseAngle3dec', alike), ...found('collapseAnglePyBullet', alike)].map((fact) =>
      cite(fact, 'collapseAngle', 'simulation', Number(fact.value)),
    ),
  ];
  const note = 'The layout is assumed, so this is no measure of accuracy.';
  return isAssumed(tested) ? references.map((reference) => ({ ...reference, note })) : references;
}

function penaReferences({ specimen, release }: ParametersOf<typeof pena>, { loading }: Experiment): Reference[] {
  const sine = loading.kind === 'shake' ? loading.x?.sine : undefined;
  if (specimen !== 2 || release || !sine?.displacement) return [];
  const millimetres = Number((1000 * sine.displacement).toPrecision(9));
  const fact = findFact('pena-shaking', `${sine.frequency} Hz ${millimetres} mm`, 'maxRotation');
  if (!fact) return [];
  const reference = cite(fact, 'maxRotation', 'laboratory', Number(fact.value));
  return [reference.value === 0 ? { ...reference, note: 'The block did not rock.' } : reference];
}

function shearWallReferences(given: ParametersOf<typeof shearWall>): Reference[] {
  const tested = shearWall.parameters.parse({});
  const sizes = [
    'length',
    'height',
    'thickness',
    'blockLength',
    'blockHeight',
    'beamHeight',
    'top',
    'openings',
  ] as const;
  if (sizes.some((key) => !isDeepStrictEqual(given[key], tested[key]))) return [];
  const test = `granite, ${given.precompression / 1000} kN`;
  const [weaker, stronger] = ['weakerPeak', 'strongerPeak'].map((quantity) => findFact('shear-walls', test, quantity));
  if (!weaker || !stronger) return [];
  const peaks = [weaker, stronger].map(({ value }) => Number(value));
  const note = `The mean of ${peaks.map((peak) => peak / 1000).join(' and ')} kN in the two senses. The bond and the free top are assumed.`;
  return [{ ...cite(weaker, 'peakForce', 'laboratory', (peaks[0] + peaks[1]) / 2), note }];
}

function archReferences(given: ParametersOf<typeof arch>): Reference[] {
  const { voussoirs, embrace, thicknessRatio, radius, friction, test } = given;
  const notes = friction < 0.7 ? { note: `It assumes no slip, which a friction of ${friction} may not prevent.` } : {};
  const references = factsIn('arches').flatMap((fact): Reference[] => {
    const [published, value] = [numbersOf('arches', fact.case), Number(fact.value)];
    if (published('voussoirs') !== voussoirs || published('embrace') !== embrace) return [];
    if (test === 'tilt' && fact.quantity === 'collapseAcceleration' && published('thicknessRatio') === thicknessRatio) {
      return [cite(fact, 'collapseAngle', 'theory', toDegrees(Math.atan(value)))];
    }
    if (test === 'rest' && fact.quantity === 'leastThicknessRatio') {
      return [cite(fact, 'collapsed', 'theory', thicknessRatio < value)];
    }
    if (test !== 'spread' || !fact.quantity.startsWith('spanGrowth')) return [];
    if (Math.abs((thicknessRatio * published('radius')) / published('thickness') - 1) > 0.015) return [];
    const span = radius * (2 - thicknessRatio) * Math.sin(toRadians(embrace / 2));
    const kind = fact.quantity === 'spanGrowthTest' ? 'laboratory' : 'theory';
    return [cite(fact, 'collapseDisplacement', kind, (value / 100) * span)];
  });
  return references.map((reference) => ({ ...reference, ...notes }));
}

function twistReferences({ length, width, arm }: ParametersOf<typeof jointTwist>, experiment: Experiment): Reference[] {
  const { bodies, friction, gravity, ground } = stageOf(experiment).scene;
  const sliding = friction[ground?.material ?? 0][bodies[0].shapes[0].material] * bodies[0].mass * gravity;
  const sources = { corners: 'friction at four corners, as in the engines', even: 'friction under even pressure' };
  return (['corners', 'even'] as const).map((pressure) => ({
    measure: 'peakForce',
    value: sliding * twistStrength(length, width, (arm * length) / 2, pressure),
    kind: 'theory',
    source: sources[pressure],
  }));
}
