import type { DebrisMap, Road } from '../model/debris.js';
import { listSome } from '../model/errors.js';
import type { Result } from '../model/result.js';
import { stageOf } from '../simulation/stage.js';
import { formatNumber } from './numbers.js';

interface Labelled {
  readonly label: string;
  readonly result: Result;
}

/** What a reader needs to take the table of measures rightly, for the terminal and the page alike. */
export function measureNotes(runs: readonly Labelled[]): string[] {
  const { experiment, freeBlocks } = runs[0].result;
  const { scene } = stageOf(experiment);
  const { loading, collapse } = experiment;
  const stops = loading.kind === 'tilt' || collapse.stop;
  const hasFallen = runs.some(({ result }) => result.measures.collapsed);
  const tracked = scene.bodies[scene.tracked[0]]?.name;
  return [
    freeBlocks > 1 && `Rotations are those of one block, "${tracked}". To follow another, name it under "track:".`,
    stops &&
      hasFallen &&
      freeBlocks > 1 &&
      'Measuring stops at the first fall that counts as a collapse. More may fall than "Mass fallen" says.',
    ...runs.flatMap(({ label, result: { measures } }) => {
      const { fallen, debrisMap, roadBlockedShare } = measures;
      const road = loading.kind === 'shake' && roadBlockedShare === 0 ? experiment.debris?.road : undefined;
      return [
        fallen.length > 0 && `${stops ? 'First to fall' : 'Fallen'} on ${label}: ${listSome(fallen)}.`,
        ...(debrisMap ? spreadNotes(label, debrisMap, road) : []),
      ];
    }),
  ].filter((note) => typeof note === 'string');
}

type PlanPoint = readonly [number, number];

const SIDES: [name: string, direction: PlanPoint][] = [
  ['+x', [1, 0]],
  ['−x', [-1, 0]],
  ['+y', [0, 1]],
  ['−y', [0, -1]],
];

/** Which way the debris went, and whether a `clearRoad` owes that to the sign of the shaking. */
function spreadNotes(label: string, { origin, cell, depths, outline }: DebrisMap, clearRoad?: Road): string[] {
  const covered = depths.flatMap((row, j) =>
    row.flatMap((depth, i): PlanPoint[] =>
      depth > 0 ? [[origin[0] + (i + 0.5) * cell, origin[1] + (j + 0.5) * cell]] : [],
    ),
  );
  const beyond = (points: readonly PlanPoint[], [dx, dy]: PlanPoint): number => {
    const farthest = (all: readonly PlanPoint[]): number => Math.max(...all.map(([x, y]) => x * dx + y * dy));
    return farthest(points) - farthest(outline);
  };
  const sides = SIDES.map(([name, direction]) => ({ name, reach: beyond(covered, direction) }))
    .filter(({ reach }) => reach > cell)
    .sort((a, b) => b.reach - a.reach)
    .map(({ name, reach }) => `${formatNumber(reach, 2)} m toward ${name}`);
  if (sides.length === 0) return [];
  const spread = `The debris on ${label} passes the structure by about ${sides.join(', ')}.`;
  if (!clearRoad) return [spread];

  const { from, to } = clearRoad;
  const across: PlanPoint = [to[1] - from[1], from[0] - to[0]];
  const sign = beyond([from], across) > 0 ? 1 : -1;
  const [toward, away] = [sign, -sign].map((way) => beyond(covered, [way * across[0], way * across[1]]));
  const advice =
    'It fell away from the road. The ground might as well have moved the other way: run it reversed too, with a negative scale or amplitude.';
  return away > Math.max(0, toward) ? [spread, advice] : [spread];
}
