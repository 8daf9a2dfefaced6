import type { Void } from '../../model/debris.js';
import type { Recording } from '../../model/recording.js';
import type { Result } from '../../model/result.js';
import { debrisListings, listingTables } from '../listings.js';
import { debrisNotes } from '../measure-rows.js';
import { engineLabel, figure, figures, html, notice, section, type Content } from '../page.js';
import type { Stage } from '../stage/stage.js';
import { debrisChart, depthOf } from './map-chart.js';
import { sectionChart } from './section-chart.js';
import { voidCutter, type VoidField } from './void-field.js';

export interface DebrisRun {
  readonly label: string;
  readonly result: Result;
  readonly recording?: Recording;
  readonly voidField?: VoidField;
}

/** Narrow enough to be read when a phone shrinks it. */
const WIDTH = 440;
const MOST_VOIDS_CUT = 3;

/** Each run's map, its voids and dummies, and sections through the voids that matter most. */
export function debrisSection(runs: readonly DebrisRun[], stage: Stage | false): Content {
  const mapped = runs.filter(({ result }) => result.measures.debrisMap);
  if (mapped.length === 0) return false;
  const deepest = Math.max(...mapped.map(({ result }) => depthOf(result.measures.debrisMap!)));
  const partOf = (run: DebrisRun): Content => {
    const { experiment, measures, engine } = run.result;
    const { road } = experiment.debris ?? {};
    const options = { title: 'Debris in plan', road, dummies: measures.dummies, width: WIDTH, deepest };
    const pictures = [debrisChart(measures.debrisMap!, options), ...(stage ? sectionsOf(run, stage) : [])];
    return [
      runs.length > 1 && html`<h3>${engineLabel(engine.name, run.label)}</h3>`,
      debrisNotes(measures).map((note) => notice('note', note)),
      figures(pictures.map((picture) => figure(picture))),
      listingTables(debrisListings(measures)),
    ];
  };
  return section('Debris and voids', html`<div id="debris">${mapped.map(partOf)}</div>`);
}

/** The first void is cut three ways, and the next ones once. Those that hold a dummy come first. */
function sectionsOf({ result, recording, voidField }: DebrisRun, stage: Stage): string[] {
  if (!voidField || !recording) return [];
  const { voids = [], dummies = [] } = result.measures;
  const holdsDummy = ({ id }: Void): number => Number(dummies.some((dummy) => dummy.void === id));
  const chosen = voids.toSorted((a, b) => holdsDummy(b) - holdsDummy(a)).slice(0, MOST_VOIDS_CUT);
  const cut = voidCutter(voidField);
  return chosen.flatMap((through, i) =>
    (i ? [1] : [1, 0, 2]).map((axis) =>
      sectionChart(stage, recording.poses.at(-1)!, {
        through,
        axis,
        patches: cut(axis, through.at[axis]),
        width: WIDTH,
      }),
    ),
  );
}
