import { cuboid, obj } from '../formats/geometry-writers.js';
import { RECORD_WRITERS } from '../formats/record-writers.js';

const DT = 0.02;
/** cm/s² */
const shaking = (seconds) => Array.from({ length: seconds / DT + 1 }, (_, i) => 300 * Math.sin(2 * Math.PI * i * DT));
const peer = RECORD_WRITERS.PEER(shaking(2), DT);
const csmip = ['90 Deg', 'Up', '360 Deg']
  .map((name, i) => RECORD_WRITERS.CSMIP(shaking(50), DT).replace('1:  90 Deg', `${i + 1}:  ${name}`))
  .join('');

const trilith = (size) =>
  obj([
    cuboid('left', [0, 0, 0], [size, size, 2 * size]),
    cuboid('right', [3 * size, 0, 0], [size, size, 2 * size]),
    cuboid('lintel', [0, 0, 2 * size], [4 * size, size, size]),
  ]);
const brick = (id, fixed, from, size) => `${id},${fixed},1, 0,0,0, 0,0,0, ${cuboid('', from, size).vertices.flat()}\n`;

/** What a fragment of an experiment is laid over. */
export const PIER = {
  materials: { stone: { density: 2400, friction: 0.7 } },
  blocks: [{ name: 'pier', box: [1, 1, 4], at: [0, 0, 2] }],
  loading: { kind: 'rest', duration: 0.2 },
};
const tilted = (width) => ({
  ...PIER,
  blocks: [{ ...PIER.blocks[0], box: [width, 1, 4] }],
  loading: { kind: 'tilt', resolution: 2 },
});

/** Small, made-up files under the names that the manual gives to the user's own. */
export const STAND_INS = {
  ...Object.fromEntries(['kobe', 'ELC180', 'ELC270', 'ELC-UP'].map((name) => [`${name}.AT2`, peer])),
  'station.V2': csmip,
  'CE58667.V2': csmip.replace('90 Deg', 'H1'),
  'values.txt': shaking(2).join('\n'),
  'lab.csv': 't,theta\n0,0\n0.2,0.01\n4,-0.01\n9,0\n',
  'vault.obj': trilith(50),
  'arch.obj': trilith(0.5),
  'wall.txt': brick(1, 1, [-4, -1, -4], [8, 1, 8]) + brick(2, 0, [0, 0, 0], [1, 1, 1]),
  'quake.txt': '0\n0.0001\n0\n',
  'pier.yaml': PIER,
  'block.yaml': { ...tilted(1), measured: { collapseAngle: 14 } },
  'wall.yaml': tilted(1),
  'other-wall.yaml': tilted(1.4),
  'vault.yaml': tilted(1),
};
