import { jsonText } from '../formats/json-text.js';
import { shellWord } from '../formats/shell.js';
import { listSome } from '../model/errors.js';

const CLEAR_LINE = '\r\x1b[K';

/** A name from a user's file must not steer the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');

/** Results, for people. With `--json`, use `printJson` alone. */
export function print(text = ''): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(document: unknown): void {
  process.stdout.write(jsonText(document));
}

/** To standard error, over any progress line. */
export function note(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${printable(text)}\n`);
}

export const warn = (text: string): void => note(`warning: ${text}`);

/** They are the user's, so they stay; but a reader of the folder would take them for this run's. */
export const earlierFilesWarning = (folder: string, names: readonly string[]): string[] =>
  names.length > 0
    ? [`${folder} also holds files of an earlier run: ${listSome(names, 3)}. Remove them, or use another --out.`]
    : [];

/** Replaces the terminal's last line, and stays on it. */
export function redraw(text: string): void {
  process.stderr.write(CLEAR_LINE + printable(text).slice(0, (process.stderr.columns || 80) - 1));
}

/** The command line as it could be typed again, for a report to quote. */
export function commandLine(): string {
  return ['dryjoint', ...process.argv.slice(2).map(shellWord)].join(' ');
}
