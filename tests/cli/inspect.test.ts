import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandIn } from '../formats/command.js';
import { scratchFolder } from '../formats/files.js';
import { cuboid, obj } from '../formats/geometry-writers.js';

const { folder, save } = scratchFolder();
const dryjoint = commandIn(folder);
const json = (words) => JSON.parse(dryjoint(`inspect ${words} --json`).stdout);
// One cycle of a = 200 sin 2πt cm/s², which leaves the ground 2/2π m along.
save('pulse.txt', Array.from({ length: 201 }, (_, i) => (200 * Math.sin((Math.PI * i) / 100)).toFixed(6)).join('\n'));

it("asks for what a record does not state, and then gives its peaks and its spectrum's plot", () => {
  expect(dryjoint('inspect pulse.txt')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--dt and --units'),
  });
  const [channel] = json('pulse.txt --dt 0.005 --units cm/s2').channels;
  expect(channel).toMatchObject({
    quantity: 'acceleration',
    samples: 201,
    dt: 0.005,
    duration: 1,
    peak: 2,
    peakTime: 0.25,
  });
  expect([channel.peakVelocity, channel.peakDisplacement]).toEqual([
    expect.closeTo(2 / Math.PI, 3),
    expect.closeTo(1 / Math.PI, 3),
  ]);
  expect(readFileSync(join(folder, 'out/pulse/inspect.html'), 'utf8')).toMatch(/<svg[^]*pseudo-acceleration/);
});

it('counts the blocks and joints of a geometry, and names those that float or overlap', () => {
  const places = { base: [0, 0, 0], '<b>top': [0, 0, 100], adrift: [0, 0, 250], left: [300, 0, 0], right: [370, 0, 0] };
  save('blocks.obj', obj(Object.entries(places).map(([name, from]) => cuboid(name, from, [100, 100, 100]))));
  expect(json('blocks.obj --units cm')).toMatchObject({
    blocks: 5,
    volume: expect.closeTo(5, 9),
    bounds: [
      [0, 0, 0],
      [4.7, 1, 3.5],
    ],
    joints: 1,
    floating: ['adrift'],
    overlaps: [{ between: ['left', 'right'], depth: expect.closeTo(0.3, 9) }],
  });
  expect(readFileSync(join(folder, 'out/blocks/inspect.html'), 'utf8')).not.toContain('<b>top');
});

it("gives an experiment's mass, and its record as it is scaled", () => {
  const loading = { kind: 'shake', x: { record: 'pulse.txt', dt: 0.005, units: 'gal', scale: 3 } };
  const blocks = [{ box: [1, 1, 2], at: [0, 0, 1] }];
  save('test.json', JSON.stringify({ materials: { stone: { density: 2000, friction: 0.6 } }, blocks, loading }));
  expect(json('test.json')).toMatchObject({
    mass: expect.closeTo(4000),
    floating: [],
    loading: { duration: 3 },
    channels: [{ peak: 6 }],
  });
});
