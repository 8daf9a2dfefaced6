import { basename, join } from 'node:path';
import type { BlocksSummary, Inspection as Found, InspectOptions as Reading } from '../analyses/inspect/inspect.js';
import type { InspectedChannel } from '../analyses/inspect/record.js';
import { writeFileAtomic } from '../formats/write-file.js';
import type { ExperimentFile } from '../input/file-schemas.js';
import { isInputError } from '../model/errors.js';
import { Call, type Terminal } from './call.js';
import { rulesOf, type ReadOptions, type RunOptions } from './options.js';
import * as z from 'zod';

export interface InspectOptions extends Reading, Pick<ReadOptions, 'onWarning'>, Pick<RunOptions, 'out'> {}

/** What `dryjoint inspect --json` prints. A record has `channels`, and a geometry or an experiment has blocks. */
export interface Inspection extends Pick<Found, 'content' | 'fileFormat' | 'warnings'>, Partial<BlocksSummary> {
  readonly kind: 'inspection';
  readonly format: 1;
  readonly channels?: InspectedChannel['summary'][];
}

// Which units there are depends on what the file turns out to be.
const RULES = { ...rulesOf('onWarning', 'out', 'dt', 'quantity', 'sheet', 'up', 'by'), units: z.string() };

/**
 * Says what is read in a record, a geometry or an experiment, without running anything.
 * @param file The path of one of those, a scenario's name, or what an experiment file holds.
 * @throws InputError for a fault in the file or the options.
 */
export async function inspect(
  file: string | ExperimentFile,
  options: InspectOptions = {},
  /** @internal */ terminal?: Terminal,
): Promise<Inspection> {
  const call = new Call('inspect', file, options, RULES, terminal);
  const { out, set, onWarning, ...reading } = call.options;
  const found = await (await import('../analyses/inspect/inspect.js')).inspect(call.subject, reading);
  const { content, fileFormat, structure, warnings } = found;
  const channels = found.channels?.map(({ summary }) => summary);
  const document = { kind: 'inspection', format: 1, content, fileFormat, ...structure, channels, warnings } as const;

  const label = typeof file === 'string' ? file : 'experiment';
  await call.deliver(document, async () => (await import('../report/outputs/inspect.js')).inspectOutput(label, found));
  call.warn(...warnings);
  if (!terminal && out === undefined) return document;
  // Not report.html: an experiment's own report may be in the same folder.
  const path = join(out ?? join('out', basename(label).replace(/(?<=.)\.\w+$/, '')), 'inspect.html');
  try {
    await writeFileAtomic(path, (await import('../report/inspection.js')).inspectionPage(basename(label), found));
    terminal?.print(`\nPlots: ${path}`);
  } catch (error) {
    // Looking at a file in a read-only folder is no fault, unless the plots were asked for.
    if (out !== undefined || !isInputError(error)) throw error;
    call.warn(error.message);
  }
  return document;
}
