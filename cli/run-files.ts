import { InvalidArgumentError, Option } from 'commander';
import { join } from 'node:path';
import { debrisCsv } from '../formats/debris-csv.js';
import { historyCsv } from '../formats/history-csv.js';
import { jsonText } from '../formats/json-text.js';
import { writeFileAtomic } from '../formats/write-file.js';
import { suggest } from '../model/errors.js';
import { EXPORT_FORMATS } from '../studies/exports.js';
import type { FinishedRun } from '../studies/lone-run.js';
import type { Keep } from '../studies/perform.js';
import { commaList, wholeNumber } from './options.js';
import { print } from './output.js';

export interface ExportFlags {
  export?: string[];
  fps?: number;
}

/** The one export that is drawn after the run. The others are written while it goes. */
const PICTURES = 'png';
const FORMATS = [...EXPORT_FORMATS, PICTURES];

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
export async function writeRunFiles(folder: string, run: FinishedRun, flags: ExportFlags): Promise<string[]> {
  await writeFileAtomic(join(folder, 'result.json'), jsonText(run.result));
  await writeFileAtomic(join(folder, 'history.csv'), historyCsv(run.history));
  const { debrisMap } = run.result.measures;
  const maps = debrisMap ? [join(folder, 'debris.csv')] : [];
  for (const path of maps) await writeFileAtomic(path, debrisCsv(debrisMap!));
  return [...maps, ...run.exported, ...(flags.export?.includes(PICTURES) ? await writePictures(folder, run) : [])];
}

async function writePictures(folder: string, { result, recording }: FinishedRun): Promise<string[]> {
  const [{ still, stillSequence }, { svgToPng }] = await Promise.all([
    import('../report/still.js'),
    import('../report/png.js'),
  ]);
  const pictures = [
    [join(folder, 'final.png'), still(result.experiment, recording)],
    [join(folder, 'sequence.png'), stillSequence(result.experiment, recording)],
  ];
  for (const [path, picture] of pictures) await writeFileAtomic(path, await svgToPng(picture));
  return pictures.map(([path]) => path);
}

export function printPaths(out: string, exported: readonly string[]): void {
  print(`\nReport: ${join(out, 'report.html')}, beside result.json and history.csv`);
  if (exported.length > 0) print(`Exported: ${exported.join(', ')}`);
}
