import type { Pose } from '../../geometry/rotation.js';
import { length } from '../../geometry/vector.js';
import { debrisRequestOf, type DebrisMeasures, type DebrisRequest } from '../../model/debris.js';
import type { DummyOutcome } from '../../model/dummy.js';
import { InputError } from '../../model/errors.js';
import { matchBodies } from '../../model/names.js';
import { massOf, type BodyId } from '../../model/scene.js';
import { poseIn, vectorIn, VELOCITY } from '../../model/state.js';
import { CollapseJudge } from '../collapse.js';
import type { Stage } from '../stage.js';
import { DEBRIS } from '../tolerances.js';
import { boundsOfPieces, piecesOf } from './pieces.js';
import type { Spaces } from './spaces.js';
import { measureSpread, type Lying } from './spread.js';
import { checkGrid, describeVoids, spacesAmong, voidAround, type Site } from './voids.js';

const VOIDS_LISTED = 10;

const siteOf = ({ scene }: Stage): Site => ({ bounds: scene.bounds, hasGround: scene.ground !== undefined });

function ignoredBlocks({ scene, experiment }: Stage): Set<BodyId> {
  const patterns = experiment.debris?.ignore;
  return new Set(
    patterns && matchBodies(patterns, scene.bodies, [...scene.blocks.keys()], ['debris', 'ignore'], 'block'),
  );
}

/** The blocks that are not driven, ignored, or on their way down past everything that could stop them. */
function blocksLeft(stage: Stage, poseOf: (id: BodyId) => Pose): BodyId[] {
  const { scene, structureOf } = stage;
  const ignored = ignoredBlocks(stage);
  const isLost = (id: BodyId): boolean =>
    scene.bodies[id].motion === 'free' && poseOf(id).position[2] < structureOf[id].base;
  return [...scene.blocks.keys()].filter(
    (id) => scene.bodies[id].motion !== 'driven' && !ignored.has(id) && !isLost(id),
  );
}

/** They take seconds to find, and a report asks for those of its run again. */
const lastSpaces = new WeakMap<Stage, { key: string; spaces: Spaces }>();

/** From poses in single precision, as a recording keeps them, so that a report finds the very same voids again. */
export function spacesIn(stage: Stage, request: DebrisRequest, poseOf: (id: BodyId) => Pose): Spaces {
  const left = blocksLeft(stage, poseOf);
  const key = JSON.stringify([request, left, left.map(poseOf)]);
  if (lastSpaces.get(stage)?.key !== key) {
    const pieces = left.flatMap((id) => piecesOf(stage.scene.bodies[id], poseOf(id)));
    lastSpaces.set(stage, { key, spaces: spacesAmong(pieces, request, siteOf(stage)) });
  }
  return lastSpaces.get(stage)!.spaces;
}

/** The debris and the voids of a run's last state, and the dummies with the voids that they lie in. */
export function measureRubble(
  stage: Stage,
  request: DebrisRequest,
  state: Float64Array,
  dummies: DummyOutcome[] | undefined,
): DebrisMeasures {
  const { scene, structureOf } = stage;
  const recorded = Float32Array.from(state);
  const poseOf = (id: BodyId): Pose => poseIn(recorded, id);
  const left = new Set(blocksLeft(stage, poseOf));
  const fallen = new CollapseJudge(stage).fallen(state, 'displaced').filter((id) => left.has(id));
  const debris = fallen.map((id): Lying => ({ body: scene.bodies[id], pose: poseIn(state, id) }));
  const structure = blocksLeft(stage, (id) => scene.bodies[id].pose)
    .map((id): Lying => ({ body: scene.bodies[id], pose: scene.bodies[id].pose }))
    .filter(({ body }) => body.motion === 'free');
  const level = scene.ground
    ? 0
    : boundsOfPieces([...structure, ...debris].flatMap(({ body, pose }) => piecesOf(body, pose))).min[2];
  const { debrisMap, ...spread } = measureSpread(debris, structure, level, request.road);
  const moving = massOf(
    scene,
    fallen.filter((id) => length(vectorIn(state, id, VELOCITY)) > DEBRIS.moving * structureOf[id].restSpeed),
  );
  const measures = { ...spread, debrisMovingShare: moving && moving / massOf(scene, fallen) };
  if (!request.voids) return { ...measures, ...(dummies && { dummies }), debrisMap };

  const spaces = spacesIn(stage, request, poseOf);
  const around = stage.dummies.map((id) => voidAround(piecesOf(scene.bodies[id], poseOf(id)), spaces));
  return {
    ...measures,
    voidCount: spaces.volumes.length,
    voidVolume: spaces.volumes.reduce((sum, volume) => sum + volume, 0),
    voidCell: spaces.grid.cell,
    voids: describeVoids(spaces, request.person).filter(
      ({ id, personFits }) => id <= VOIDS_LISTED || personFits || around.includes(id),
    ),
    ...(dummies && { dummies: dummies.map((dummy, i) => ({ ...dummy, void: around[i] })) }),
    debrisMap,
  };
}

/** Refuses, before the run, what could not be measured after it. */
export function checkDebris(stage: Stage): void {
  const { experiment, free } = stage;
  const request = debrisRequestOf(experiment);
  if (!request) return;
  if (experiment.loading.kind === 'tilt') {
    const key = experiment.debris ? 'debris' : 'dummies';
    const cause = 'a tilt ends as the collapse begins, before anything has landed';
    throw new InputError([key], cause, `Remove ${key}, or use another loading.`);
  }
  const ignored = ignoredBlocks(stage);
  if (free.every((id) => ignored.has(id)))
    throw new InputError(
      ['debris', 'ignore'],
      'it names every free block, so there can be no debris',
      'Leave one out.',
    );
  checkGrid(request, siteOf(stage));
}
