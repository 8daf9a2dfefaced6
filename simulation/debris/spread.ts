import { boundsOf, sizeOf } from '../../geometry/bounds.js';
import { distanceOutside, outlineOf, type PlanPoint } from '../../geometry/outline.js';
import { aboutAxis, composePoses, inversePose, type Pose } from '../../geometry/rotation.js';
import { UP, type Vec3 } from '../../geometry/vector.js';
import { roadCorners, type DebrisMap, type DebrisMeasures, type Road } from '../../model/debris.js';
import type { Body } from '../../model/scene.js';
import { DEBRIS } from '../tolerances.js';
import { boundsOfPieces, piecesOf, pierce, type Piece } from './pieces.js';

export interface Lying {
  readonly body: Body;
  readonly pose: Pose;
}

const MAP_CELLS = 64;
const BULK_SHARE = 0.95;

const inPlan = ([x, y]: Vec3): PlanPoint => [x, y];
const piecesIn = (blocks: readonly Lying[]): Piece[] => blocks.flatMap(({ body, pose }) => piecesOf(body, pose));
const rounded = (value: number, digits = 9): number => Number(value.toPrecision(digits));

/** How the debris lies over a ground at `level`, about the structure that it came from. */
export function measureSpread(
  debris: readonly Lying[],
  structure: readonly Lying[],
  level: number,
  road?: Road,
): DebrisMeasures {
  const toMicrometre = (x: number): number => Math.round(1e6 * x) / 1e6 + 0;
  const outline = outlineOf(
    piecesIn(structure).flatMap(({ solid }) =>
      solid.vertices.map(([x, y]) => [toMicrometre(x), toMicrometre(y)] as const),
    ),
  );
  const owned = debris.map(({ body, pose }) => piecesOf(body, pose));
  const reaches = owned
    .map((own, i) => ({ reach: Math.max(...own.map((piece) => reachOf(piece, outline))), mass: debris[i].body.mass }))
    .sort((a, b) => a.reach - b.reach);
  let massLeft = BULK_SHARE * reaches.reduce((sum, { mass }) => sum + mass, 0);
  const pieces = owned.flat();
  const { tops, spacing } = sound(pieces);
  return {
    debrisReach: reaches.at(-1)?.reach ?? 0,
    debrisBulkReach: reaches.find(({ mass }) => (massLeft -= mass) <= 0)?.reach ?? 0,
    debrisFootprint: [...tops.values()].reduce((count, column) => count + column.size, 0) * spacing ** 2,
    debrisDepth: Math.max(0, boundsOfPieces(pieces).max[2] - level),
    ...(road && measureRoad(debris, level, road)),
    debrisMap: mapOf(pieces, { tops, spacing }, level, outline),
  };
}

function reachOf({ solid, ball }: Piece, outline: readonly PlanPoint[]): number {
  const centre = ball ? distanceOutside(outline, inPlan(ball.centre)) : 0;
  if (centre > 0) return centre + ball!.radius;
  return solid.vertices.reduce((most, vertex) => Math.max(most, distanceOutside(outline, inPlan(vertex))), 0);
}

interface Soundings {
  /** The highest point met by the plumb line at x = (i + ½) spacing and y = (j + ½) spacing, by i and then j. */
  readonly tops: Map<number, Map<number, number>>;
  readonly spacing: number;
}

function spacingFor(pieces: readonly Piece[]): number {
  const area = pieces.map(({ bounds }) => sizeOf(bounds)).reduce((sum, [x, y]) => sum + x * y, 0);
  return Math.sqrt(area / DEBRIS.soundings);
}

function sound(pieces: readonly Piece[], spacing = spacingFor(pieces)): Soundings {
  const tops: Soundings['tops'] = new Map();
  for (const piece of pieces) {
    pierce(piece, { origin: [spacing / 2, spacing / 2, 0], cell: spacing }, 2, (i, j, _, top) => {
      const column = tops.get(i) ?? tops.set(i, new Map()).get(i)!;
      if (top > (column.get(j) ?? -Infinity)) column.set(j, top);
    });
  }
  return { tops, spacing };
}

/** In the road's frame, x runs along it and y across, both from a corner. */
function measureRoad(
  debris: readonly Lying[],
  level: number,
  road: Road,
): Pick<DebrisMeasures, 'roadBlockedShare' | 'roadClearWidth'> {
  const { from, to, width, passableDepth } = road;
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(dx, dy);
  const corner: Vec3 = [...roadCorners(road)[0], level];
  const toRoad = inversePose({ position: corner, rotation: aboutAxis(UP, Math.atan2(dy, dx)) });
  const pieces = piecesIn(debris.map(({ body, pose }) => ({ body, pose: composePoses(toRoad, pose) }))).filter(
    ({ bounds: { min, max } }) => max[0] > 0 && min[0] < length && max[1] > 0 && min[1] < width,
  );
  if (pieces.length === 0) return { roadBlockedShare: 0, roadClearWidth: width };
  const lanes = Math.ceil(width / spacingFor(pieces));
  const { tops, spacing } = sound(pieces, width / lanes);
  let [blocked, clearest] = [0, lanes];
  for (const [station, column] of tops) {
    // The last station may hang over the road's end.
    const share = station < 0 ? 0 : Math.min(1, length / spacing - station);
    if (share <= 0) continue;
    const taken = [...column].flatMap(([lane, top]) => (lane >= 0 && lane < lanes && top > passableDepth ? lane : []));
    const edges = [-1, ...taken.sort((a, b) => a - b), lanes];
    blocked += share * taken.length;
    clearest = Math.min(
      clearest,
      edges.reduce((widest, edge, i) => Math.max(widest, i && edge - edges[i - 1] - 1), 0),
    );
  }
  return {
    roadBlockedShare: Math.min(1, rounded((blocked * spacing ** 2) / (length * width))),
    roadClearWidth: rounded(clearest * spacing),
  };
}

function mapOf(pieces: readonly Piece[], { tops, spacing }: Soundings, level: number, outline: PlanPoint[]): DebrisMap {
  const { min, max } = boundsOf([
    ...outline.map(([x, y]): Vec3 => [x, y, 0]),
    ...pieces.flatMap(({ bounds }) => [bounds.min, bounds.max]),
  ]);
  const cell = roundUp(Math.max(max[0] - min[0], max[1] - min[1]) / MAP_CELLS);
  const first = [0, 1].map((axis) => Math.floor(min[axis] / cell));
  const [columns, rows] = [0, 1].map((axis) => Math.max(1, Math.ceil(max[axis] / cell) - first[axis]));
  const depths = Array.from({ length: rows }, () => new Array<number>(columns).fill(0));
  const cellOf = (index: number, axis: number, count: number): number =>
    Math.max(0, Math.min(count - 1, Math.floor(((index + 0.5) * spacing) / cell) - first[axis]));
  for (const [i, column] of tops) {
    const x = cellOf(i, 0, columns);
    for (const [j, top] of column) {
      const row = depths[cellOf(j, 1, rows)];
      row[x] = Math.max(row[x], top - level);
    }
  }
  return {
    origin: [rounded(first[0] * cell), rounded(first[1] * cell)],
    cell,
    depths: depths.map((row) => row.map((depth) => rounded(depth, 3))),
    outline,
  };
}

/** To 1, 2, 2.5 or 5 times a power of ten. */
function roundUp(length: number): number {
  const power = 10 ** Math.floor(Math.log10(length));
  return rounded(power * ([1, 2, 2.5, 5].find((digit) => digit * power >= length) ?? 10));
}
