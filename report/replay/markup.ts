import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { html, section, swatch, trusted, type Html } from '../page.js';
import type { RunChart } from '../run-charts.js';
import type { Stage } from '../stage/stage.js';
import { encodeReplay, type RecordedRun } from './encode.js';

const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 10];
const MAGNIFICATIONS = [1, 2, 5, 10, 20, 50, 100];

function choice(
  id: string,
  label: string,
  options: readonly (readonly [string | number, string])[],
  chosen: unknown,
): Html {
  const option = ([value, text]: (typeof options)[number]): Html =>
    html`<option value="${value}" ${value === chosen && 'selected'}>${text}</option>`;
  return html`<span
    ><label for="${id}">${label}</label>
    <select id="${id}" autocomplete="off">
      ${options.map(option)}
    </select></span
  >`;
}

/** The frame of the replay, which the page's script brings to life. */
export function replaySection(stage: Stage, runs: readonly RecordedRun[]): Html {
  const factors = (values: number[]): [number, string][] => values.map((value) => [value, `× ${value}`]);
  const colourings: [string, string][] = [
    ['displacement', 'displacement'],
    ['material', 'material'],
  ];
  if (runs.some(({ measures }) => measures.parts?.length)) colourings.push(['part', 'mechanism part']);
  // The motion of a few blocks is plain to see without colour.
  const usualColouring = stage.blocks.length > 3 ? 'displacement' : 'material';
  const axes = ['none', 'x', 'y', 'z'].map((axis, i) => [i - 1, i ? `across ${axis}` : axis] as const);
  const pane = ({ label, colour }: RecordedRun): Html =>
    html`<div class="pane" style="border-color: ${colour}">
      <p><strong>${swatch(colour)}${label}</strong> <span class="instant"></span></p>
      <p class="parts"></p>
    </div>`;
  const abreast = runs.length === 4 ? 2 : Math.min(runs.length, 3);
  return section(
    'Replay',
    html`<noscript><p>The replay needs JavaScript. Save this file, and open it in a browser.</p></noscript>
      <div id="player" hidden>
        <div
          id="view"
          tabindex="0"
          role="group"
          aria-label="The ${stage.blocks.length} blocks in three dimensions"
          style="--abreast: ${abreast}"
        >
          <canvas></canvas>${runs.map(pane)}
        </div>
        <div class="transport">
          <button id="play" type="button">Play</button>
          <input id="scrub" type="range" step="any" aria-label="Time" autocomplete="off" />
          <span id="time"></span>
        </div>
        <div class="options">
          ${choice('speed', 'Speed', factors(SPEEDS), 1)}
          ${choice('colouring', 'Colour by', colourings, usualColouring)}
          ${choice('magnify', 'Magnify', factors(MAGNIFICATIONS), 1)} ${choice('section', 'Section', axes, -1)}
          <input id="cut" type="range" max="1" step="0.002" value="0.5" aria-label="Place of the section" hidden />
          <label ${!runs.some(({ recording }) => recording.contacts) && 'hidden'}
            ><input id="forces" type="checkbox" autocomplete="off" /> Contact forces</label
          >
          <label ${!runs.some(({ measures }) => measures.brokenBonds?.length) && 'hidden'}
            ><input id="breaks" type="checkbox" autocomplete="off" checked /> Broken bonds</label
          >
          <button id="voids" type="button" ${!runs.some(({ voidField }) => voidField) && 'hidden'}>
            Cut the largest void
          </button>
          <button id="reset" type="button">Reset view</button>
        </div>
        <p id="key"></p>
        <p class="help">
          Drag to orbit, and click a block for its name and curves.
          <span
            >Once the picture is clicked, the wheel zooms. Keys: <kbd>space</kbd> plays, <kbd>←</kbd> <kbd>→</kbd> step,
            <kbd>[</kbd>&nbsp;<kbd>]</kbd> change speed, <kbd>W</kbd> <kbd>A</kbd> <kbd>S</kbd> <kbd>D</kbd> orbit,
            <kbd>+</kbd> <kbd>−</kbd> zoom.</span
          >
        </p>
        <div id="picked" aria-live="polite"></div>
      </div>
      <div id="stills"></div>`,
  );
}

/** The data and the script, for the end of the page. The build bundles the script from `report/browser/`. */
export async function replayScripts(
  stage: Stage,
  runs: readonly RecordedRun[],
  charts: readonly RunChart[],
): Promise<Html> {
  const [script, data] = await Promise.all([
    readFile(createRequire(import.meta.url).resolve('#dist/report/browser.js'), 'utf8'),
    encodeReplay(stage, runs, charts),
  ]);
  return trusted(`<script id="replay" type="application/octet-stream">${data}</script><script>${script}</script>`);
}
