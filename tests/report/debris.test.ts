import { parseHTML } from 'linkedom';
import { expect, it } from 'vitest';
import { debrisChart } from '../../report/debris/map-chart.js';
import { SURVIVABLE, TIGHT, voidCutter } from '../../report/debris/void-field.js';
import { svgToPng } from '../../report/png.js';
import { workspace } from '../cli/command.js';
import { MARKUP, WRECK } from './samples.js';

it('prints the breaks, the forces, the voids and the dummies of a run, and writes its map', async () => {
  const { run, read } = workspace({ 'wreck.json': WRECK });
  const { status, stdout } = await run('run wreck.json --preset draft --out out');
  expect(status).toBe(0);
  // 100 (9.81 + 4 sin 2πt) N reaches 1200 N at 0.092 s. The lamp then covers 0.2 × 0.4 m of 8 m² of road.
  expect(stdout).toMatch(/ 0\.09\d* +tension/);
  expect(stdout).toMatch(/ 12\d\d +0 +0 +0 +10\d(\.\d)? +broken/);
  expect(stdout).toMatch(/Road blocked +(1|1\.0\d|0\.9\d+) %/);
  expect(stdout).toMatch(/^1 +(5\.[89]|6\.0)\d* .* yes .* passable/m);
  expect(stdout).toMatch(/'2 +0 +0 +1 /);
  const [header, ...rows] = read('out/debris.csv').trim().split('\n');
  expect(header).toBe('x,y,depth');
  expect(Math.max(...rows.map((row) => Number(row.split(',')[2])))).toBeCloseTo(0.2, 2);
});

it('draws a map to one scale, with its road, whether or not anything fell', async () => {
  const outline = [
    [0, 0],
    [2, 0],
    [2, 1],
    [0, 1],
  ];
  const map = {
    origin: [0, 0],
    cell: 1,
    depths: [
      [0, 0, 0, 0.5],
      [0, 0, 0, 0],
    ],
    outline,
  };
  const road = { from: [3.5, -100], to: [3.5, 100], width: 1 };
  const { document } = parseHTML(debrisChart(map, { road, title: MARKUP }));
  const sizeOf = (path) => {
    const numbers = path
      .getAttribute('d')
      .match(/-?[\d.]+/g)
      .map(Number);
    const spans = [0, 1].map((axis) => numbers.filter((_, i) => i % 2 === axis));
    return spans.map((all) => Math.max(...all) - Math.min(...all));
  };
  const [strip, cell] = [...document.querySelectorAll('svg svg path')].map(sizeOf);
  expect(cell[0]).toBeGreaterThan(80);
  for (const metre of [cell[1], strip[0], strip[1] / 200]) expect(metre).toBeCloseTo(cell[0], 0);
  expect(document.querySelector('img')).toBeNull();
  const empty = debrisChart({ ...map, depths: [[0]] });
  expect(empty).not.toContain('NaN');
  expect((await svgToPng(empty)).length).toBeGreaterThan(1000);
});

it('cuts a field of voids across each axis', () => {
  const cut = voidCutter({ origin: [0, 0, 0], cell: 2, size: [3, 2, 2], runs: [0, 1, TIGHT, 2, 0, 8, SURVIVABLE, 1] });
  expect(cut(2, 0.4)).toEqual([
    {
      kind: TIGHT,
      corners: [
        [1, -1, 0.4],
        [5, -1, 0.4],
        [5, 1, 0.4],
        [1, 1, 0.4],
      ],
    },
  ]);
  expect(cut(0, 4).map(({ kind, corners }) => [kind, corners[0]])).toEqual([
    [TIGHT, [4, -1, -1]],
    [SURVIVABLE, [4, 1, 1]],
  ]);
  expect(cut(1, 9)).toEqual([]);
});
