import { InvalidArgumentError, Option } from 'commander';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { debrisCsv } from '../formats/debris-csv.js';
import { historyCsv } from '../formats/history-csv.js';
import { jsonText } from '../formats/json-text.js';
import { writeFileSet, type FileSet } from '../formats/write-file.js';
import { InputError, suggest } from '../model/errors.js';
import { EXPORT_FORMATS } from '../studies/exports.js';
import type { FinishedRun } from '../studies/lone-run.js';
import type { Keep } from '../studies/perform.js';
import { commaList, wholeNumber } from './options.js';
import { earlierFilesWarning, print, warn } from './output.js';

export interface ExportFlags {
  export?: string[];
  fps?: number;
}

/** The one export that is drawn after the run. The others are written while it goes. */
const PICTURES = 'png';
const FORMATS = [...EXPORT_FORMATS, PICTURES];
/** The files that not every run writes. */
const EXTRAS = ['debris.csv', 'animation.glb', 'run.pvd', 'final.obj', 'blender.csv', 'final.png', 'sequence.png'];

export const exportOption = (): Option =>
  new Option('--export <list>', `further outputs: ${FORMATS.join(', ')}`).argParser((text, earlier?: string[]) => {
    const formats = commaList(text.toLowerCase(), earlier);
    const unknown = formats.find((format) => !FORMATS.includes(format));
    if (unknown) throw new InvalidArgumentError(suggest(unknown, FORMATS));
    return formats;
  });

export const fpsOption = (): Option =>
  new Option('--fps <n>', "frames a second in the exports; by default each format's own").argParser(
    wholeNumber(1, 10_000),
  );

export function exportsTo(folder: string, { export: wanted = [], fps }: ExportFlags): Keep['exports'] {
  const formats = wanted.filter((format) => format !== PICTURES);
  return formats.length > 0 ? { formats, folder, frameRate: fps } : undefined;
}

/** Returns the paths of all of the run's exports. */
export async function writeRunFiles(
  folder: string,
  run: FinishedRun,
  flags: ExportFlags,
  report: FileSet = {},
): Promise<string[]> {
  const { debrisMap } = run.result.measures;
  const maps: FileSet = debrisMap ? { 'debris.csv': () => debrisCsv(debrisMap) } : {};
  const pictures = flags.export?.includes(PICTURES) ? picturesOf(run) : {};
  await writeFileSet(folder, {
    'result.json': () => jsonText(run.result),
    'history.csv': () => historyCsv(run.history),
    ...maps,
    ...report,
    ...pictures,
  });
  if (run.exportFault) throw new InputError(`${run.exportFault} The run's result and history are written.`);
  const pathsOf = (files: FileSet): string[] => Object.keys(files).map((name) => join(folder, name));
  const exported = [...pathsOf(maps), ...run.exported, ...pathsOf(pictures)];
  const isEarlier = (path: string): boolean => !exported.includes(path) && existsSync(path);
  const earlier = EXTRAS.filter((name) => isEarlier(join(folder, name)));
  earlierFilesWarning(folder, earlier).forEach(warn);
  return exported;
}

function picturesOf({ result, recording }: FinishedRun): FileSet {
  const draw = (kind: 'still' | 'stillSequence') => async () => {
    const [stills, { svgToPng }] = await Promise.all([import('../report/still.js'), import('../report/png.js')]);
    return svgToPng(stills[kind](result.experiment, recording));
  };
  return { 'final.png': draw('still'), 'sequence.png': draw('stillSequence') };
}

export function printPaths(out: string, exported: readonly string[]): void {
  print(`\nReport: ${join(out, 'report.html')}, beside result.json and history.csv`);
  if (exported.length > 0) print(`Exported: ${exported.join(', ')}`);
}
