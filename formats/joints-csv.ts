import type { Vec3 } from '../geometry/vector.js';
import type { JointInstant } from '../model/joint-result.js';
import { csvLine, csvLines, type Cell } from './csv-table.js';

const components = (name: string): string[] => ['X', 'Y', 'Z'].map((axis) => `${name}${axis}`);

const HEADINGS = [
  ...['instant', 'time', 'tilt', 'first', 'second', 'state', 'normal', 'shear', 'bending'],
  'torsion',
  ...components('centreOfPressure'),
  ...['opening', 'slip'],
  ...components('force'),
  ...components('moment'),
  ...components('centre'),
  ...components('axis'),
];

const cell = (value: number | null): Cell => (value === null ? '' : Number(value.toPrecision(7)));
const cells = (vector: Vec3 | null): Cell[] => [0, 1, 2].map((axis) => cell(vector && vector[axis]));
/** A place may be in a survey's coordinates, far from the origin. */
const place = (point: Vec3 | null): Cell[] => [0, 1, 2].map((axis) => (point ? Number(point[axis].toFixed(7)) : ''));

/** The text of `joints.csv`: a row for each joint at each instant. What is not known is an empty cell. */
export function* jointsCsv(instants: readonly JointInstant[]): Generator<string> {
  yield csvLine(HEADINGS);
  for (const { instant, time, tilt, joints } of instants) {
    yield csvLines(
      joints.map((joint) => [
        ...[instant, cell(time), cell(tilt), ...joint.between, joint.state],
        ...[joint.normal, joint.shear, joint.bending, joint.torsion].map((value) => cell(value)),
        ...place(joint.centreOfPressure),
        ...[cell(joint.opening), cell(joint.slip), ...cells(joint.force), ...cells(joint.moment)],
        ...[...place(joint.centre), ...place(joint.axis)],
      ]),
    );
  }
}
