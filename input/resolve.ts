import { check } from '../formats/check.js';
import { checkBlockCount } from '../formats/document-limits.js';
import type { Mapping } from '../formats/key-path.js';
import { blockSchema } from '../model/block.js';
import { InputError } from '../model/errors.js';
import { experimentSchema, type Experiment } from '../model/experiment.js';
import { softJointWarnings } from '../model/joint-stiffness.js';
import { factorSchema, pathSignalSchema, signalSchema } from '../model/loading.js';
import { flatteningWarnings } from '../model/shape-changes.js';
import { findSlips, slipWarnings } from '../model/slips.js';
import { assign, assignmentsOf, keysOf, type Assignment, type Assignments } from './assignments.js';
import { buildScenario, meantBy } from './build-scenario.js';
import { editBlocks, editExperiment, needsInlinedBlocks } from './edit-experiment.js';
import { inlineFiles } from './inline-files.js';
import { trackMeasuredBlock } from './measured-history.js';
import { locate, placesAfterInlining, placesIn, type Edit, type PlaceOf } from './places.js';
import type { ScenarioUse } from './scenario.js';
import { openExperiment, type ExperimentSource } from './source.js';

export interface ResolvedExperiment {
  readonly name: string;
  /** It needs no other file. */
  readonly experiment: Experiment;
  readonly scenario?: ScenarioUse;
  /** The file's `solver` with the assignments to it, unchecked: that takes the engines, and `prepareRun` does it. */
  readonly solver: unknown;
  readonly warnings: readonly string[];
  readonly placeOf: PlaceOf;
  /** Puts the file and line before an `InputError` about this experiment: `throw resolved.locate(error)`. */
  locate(error: unknown): unknown;
}

/** Keys that a user may write, and that are gone by the time the schema sees the experiment. */
const RESOLVED_KEYS = new Map<unknown, string[]>([
  [experimentSchema, ['solver', 'scenario', 'parameters']],
  [blockSchema, ['file']],
  [signalSchema, ['record']],
  [pathSignalSchema, ['record']],
  [factorSchema, ['record']],
]);

/** Changing these leaves a scenario's loading the one that its references are for. */
const HARMLESS_TO_LOADING = ['duration', 'tail', 'settle', 'solveAtRest', 'resolution', 'ramp'];

/** From a scenario's name or a file, and values for its paths, to an experiment that needs no other file. */
export async function resolveExperiment(
  given: string | ExperimentSource,
  set?: Assignments,
): Promise<ResolvedExperiment> {
  const source = typeof given === 'string' ? await openExperiment(given) : given;
  const edits: Edit[] = [];
  const written = placesIn(source, edits);
  const { solver: writtenSolver, ...rest } = source.data;

  let solver: Mapping = { solver: writtenSolver };
  let assignments: Assignment[] = [];
  for (const assignment of assignmentsOf(set)) {
    const path = keysOf(assignment);
    if (path[0] !== 'solver') assignments.push(assignment);
    else {
      edits.push({ path, origin: assignment.origin });
      solver = assign(solver, path, assignment);
    }
  }

  let [data, scenario] = [rest, source.repeat?.scenario];
  if (data.scenario !== undefined)
    ({ data, scenario, others: assignments } = await buildScenario(data, assignments, edits, written));
  else refuseParameters(source, assignments, written);
  if (scenario && assignments.some(changesLoading)) scenario = { ...scenario, ownLoading: false };

  const late: Assignment[] = [];
  for (const assignment of assignments) {
    if (needsInlinedBlocks(data, assignment)) late.push(assignment);
    else data = editExperiment(data, assignment, edits);
  }
  if (Array.isArray(data.blocks)) checkBlockCount(data.blocks.length, `${source.label}: blocks`);
  const inlined = await inlineFiles(data, source, written);
  const lateEdits: Edit[] = [];
  data = late.reduce((all, assignment) => editBlocks(all, assignment, lateEdits), inlined.data);

  const placeOf = placesAfterInlining(written, inlined.entries, lateEdits);
  const parsed = check(experimentSchema, data, placeOf, RESOLVED_KEYS);
  const located = (error: unknown): unknown => locate(error, parsed, placeOf);
  let experiment: Experiment;
  try {
    experiment = trackMeasuredBlock(parsed);
  } catch (error) {
    throw located(error);
  }
  const slips = findSlips(experiment);
  const meant = source.data.scenario !== undefined && slips.length > 0 ? await meantBy(scenario!.name, slips) : [];
  if (meant.length > 0)
    experiment = { ...experiment, intended: [...new Set([...(experiment.intended ?? []), ...meant])] };
  const doubts = slipWarnings(slips, experiment.intended, placeOf);
  const warnings = [
    ...inlined.warnings,
    ...doubts,
    ...flatteningWarnings(experiment.blocks),
    ...softJointWarnings(experiment.joints),
  ];
  return { name: source.name, experiment, scenario, solver: solver.solver, warnings, placeOf, locate: located };
}

function changesLoading(assignment: Assignment): boolean {
  const [top, key] = keysOf(assignment);
  return top === 'loading' && !HARMLESS_TO_LOADING.includes(key);
}

function refuseParameters(
  { data, label, repeat }: ExperimentSource,
  assignments: Assignment[],
  placeOf: PlaceOf,
): void {
  if (data.parameters !== undefined)
    throw new InputError(
      placeOf(['parameters']),
      'they belong to a scenario',
      'Name one with "scenario:", or remove them.',
    );
  for (const { path, origin, value } of assignments) {
    if (repeat?.scenario && Object.hasOwn(repeat.scenario.parameters, path)) {
      throw new InputError(
        origin,
        `${label} holds its blocks as they were built`,
        `To change a parameter, run ${repeat.scenario.name} itself.`,
      );
    }
    if (/^(friction|density|restitution|damping)$/.test(path) && typeof value === 'number')
      throw new InputError(origin, `${label} is no scenario, so it has no parameters`, `Set materials.NAME.${path}.`);
  }
}
