import { blockName, buildBody, placementOf, thicknessOf } from '../../model/body.js';
import { boundsOf } from '../../model/bounds.js';
import { buildScene } from '../../model/build-scene.js';
import type { Experiment } from '../../model/experiment.js';
import type { Loading } from '../../model/loading.js';
import type { Polyhedron } from '../../model/polyhedron.js';
import { GRAVITY } from '../../model/quantities.js';
import { composePoses, transform } from '../../model/rotation.js';
import type { Body } from '../../model/scene.js';
import type { Stage } from './stage.js';

/** Up to this many blocks, a whole scene is cheap to build, and tells where a block that starts tilted would stand. */
const FEW_BLOCKS = 12;

export function buildStage(experiment: Experiment): Stage {
  const bodies = experiment.blocks.length <= FEW_BLOCKS ? buildScene(experiment).bodies : bodiesOf(experiment);
  const { solids, indexOf } = solidCatalogue();
  const blocks = bodies.map(({ name, motion, shapes }) => ({
    name,
    free: motion === 'free',
    pieces: shapes.map(({ solid, material }) => ({ solid: indexOf(solid), material })),
  }));
  const free = bodies.filter(({ motion }) => motion === 'free');
  const corners = bodies.flatMap(({ shapes, pose }) =>
    shapes.flatMap(({ solid }) => solid.vertices.map((vertex) => transform(pose, vertex))),
  );
  return {
    solids,
    materials: Object.keys(experiment.materials),
    blocks,
    upright: bodies.flatMap(({ upright }) => [...upright.position, ...upright.rotation]),
    bounds: boundsOf(corners),
    thickness: free.map(thicknessOf).sort((a, b) => a - b)[(free.length - 1) >> 1],
    weight: (experiment.gravity || GRAVITY) * free.reduce((sum, { mass }) => sum + mass, 0),
    hasGround: experiment.ground !== 'none',
    azimuth: azimuthOf(experiment.loading),
  };
}

/** Keeps one of each shape. Blocks read from a drawing are separate hulls, though most are alike to the micrometre. */
function solidCatalogue(): { solids: Polyhedron[]; indexOf(solid: Polyhedron): number } {
  const solids: Polyhedron[] = [];
  const known = new Map<Polyhedron | string, number>();
  const indexOf = (solid: Polyhedron): number => {
    if (!known.has(solid)) {
      const key = solid.vertices.map((vertex) => vertex.map((x) => Math.round(1e6 * x))).join();
      if (!known.has(key)) known.set(key, solids.push(solid) - 1);
      known.set(solid, known.get(key)!);
    }
    return known.get(solid)!;
  };
  return { solids, indexOf };
}

/** The bodies of a scene at a fraction of its cost: no joints are sought, and each shape is built once. */
function bodiesOf({ blocks, materials, loading }: Experiment): Body[] {
  const named = Object.entries(materials).map(([name, material]) => ({ ...material, name }));
  const lookUp = (name = named[0].name): number => named.findIndex((material) => material.name === name);
  const driven = new Set(loading.kind === 'push' ? loading.drive.map(({ block }) => block) : []);
  const built = new Map<string, Body>();
  return blocks.map((block, i) => {
    const { at, rotate, name = blockName(block, i), ...unplaced } = block;
    const key = JSON.stringify(unplaced);
    if (!built.has(key)) built.set(key, buildBody(unplaced, name, named, lookUp));
    const body = built.get(key)!;
    const pose = composePoses(placementOf({ at, rotate }), body.pose);
    return { ...body, name, pose, upright: pose, motion: driven.has(name) ? 'driven' : body.motion };
  });
}

function azimuthOf(loading: Loading): number {
  if (loading.kind === 'tilt') return loading.azimuth;
  return loading.kind === 'shake' && loading.y && !loading.x ? 90 : 0;
}
