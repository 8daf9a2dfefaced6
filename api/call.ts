import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openRunner, type Runner, type RunnerOptions } from '../execution/runner.js';
import { DEFAULT_TASKS, type SlurmOptions } from '../execution/slurm/options.js';
import { userDirectives } from '../execution/slurm/script.js';
import { prepareFolder, writeFileSet } from '../formats/write-file.js';
import { InputError } from '../model/errors.js';
import { option } from '../model/option-names.js';
import type { Output } from '../report/outputs/output.js';
import { checkOptions, copyOf, SLURM, type Checked, type OptionRules, type StudyOptions } from './options.js';

export { DEFAULT_TASKS, NotSubmitted } from '../execution/slurm/options.js';
export { PACKAGE_VERSION } from '../execution/package.js';
export { formatDuration } from '../report/outputs/table.js';

export interface Progress extends Disposable {
  /** `share` runs from 0 to 1. `free` is the part of it that took no time, such as runs found in the store. */
  update(share: number, detail?: string, free?: number): void;
}

/** What the command has and a program has not: a person to tell. It is the last argument of each call. */
export interface Terminal {
  /** As it could be typed again. */
  readonly commandLine: string;
  /** Until this is asked for, Ctrl-C ends the process at once. */
  interruptSignal(): AbortSignal;
  startProgress(label: string): Progress;
  /** Of these two, one prints nothing, by whether JSON was asked for. Give a long document in pieces. */
  print(text: string): void;
  printJson(document: unknown, pieces?: Iterable<string>): Promise<void>;
  note(text: string): void;
  warn(text: string): void;
}

/** As `Intl.ListFormat` would, which takes 25 ms to start. */
const listAll = (names: readonly string[]): string =>
  [names.slice(0, -1).join(', '), names.at(-1)].filter(Boolean).join(' and ');

/** One call of the library or one command: its arguments as they were at the call, and where its output goes. */
export class Call<Subject, Options> {
  readonly subject: Subject;
  readonly options: Checked<Options> & Checked<StudyOptions>;
  /** The folder of its files, once `openFolder` has made it. A program that names none has none. */
  out?: string;

  constructor(
    private readonly name: string,
    subject: Subject,
    private readonly given: Options,
    rules: OptionRules,
    readonly terminal?: Terminal,
  ) {
    this.subject = copyOf(subject, name);
    this.given = copyOf(given, 'options');
    this.options = checkOptions<Options & StudyOptions>(this.given, rules) as typeof this.options;
  }

  /** For a report to quote. */
  get command(): string {
    const subject = typeof this.subject === 'object' && !Array.isArray(this.subject) ? 'data' : this.subject;
    return this.terminal?.commandLine ?? `${this.name}(${JSON.stringify(subject)}, ${JSON.stringify(this.given)})`;
  }

  get signal(): AbortSignal | undefined {
    return this.terminal?.interruptSignal() ?? this.options.signal;
  }

  warn(...warnings: readonly string[]): void {
    for (const warning of warnings) (this.terminal?.warn ?? this.options.onWarning)?.(warning);
  }

  /** Shows the progress of some work for as long as it lasts. */
  async track<Value>(label: string, work: (update: Progress['update']) => Promise<Value>): Promise<Value> {
    using progress = this.terminal?.startProgress(label);
    return await work(progress?.update ?? ((share) => this.options.onProgress?.(share)));
  }

  /** Before the work, so that a folder that cannot be written is found while there is nothing to lose. */
  async openFolder(name: string): Promise<string | undefined> {
    this.out = this.options.out ?? (this.terminal && join('out', name));
    if (this.out !== undefined) await prepareFolder(this.out);
    return this.out;
  }

  openRunner(more?: RunnerOptions): Runner {
    const { jobs, timeout } = this.options;
    return openRunner({ jobs, timeout, signal: this.signal, ...more });
  }

  /** A runner with a store. Where the call has no folder, the store is in one that goes with the runner. */
  async openStudyRunner(name: string): Promise<Runner & { folder: string }> {
    const slurm = this.slurmOptions();
    const folder = (await this.openFolder(name)) ?? (await mkdtemp(join(tmpdir(), 'dryjoint-')));
    const runner = this.openRunner({ store: folder, where: slurm });
    const close = async (): Promise<void> => {
      await runner[Symbol.asyncDispose]();
      if (this.out === undefined) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    };
    return { ...runner, folder, [Symbol.asyncDispose]: close };
  }

  private slurmOptions(): SlurmOptions | undefined {
    const { slurm, partition, account, time, sbatch, tasks = DEFAULT_TASKS, submit, out } = this.options;
    if (!(slurm ?? (submit === false || SLURM.some((name) => Object(this.options)[name] !== undefined))))
      return undefined;
    if (!this.terminal && out === undefined)
      throw new InputError(option('slurm'), 'the nodes need a folder to share', `Name one with ${option('out')}.`);
    const options = { partition, account, time, sbatch, tasks, submit, onNotice: this.terminal?.note };
    userDirectives(options);
    return options;
  }

  /**
   * Prints the findings, and then writes the files, so that the numbers are not lost if the disk is full. Nothing is
   * drawn for a program that keeps no files. It gives the names of those written.
   */
  async deliver(document: unknown, draw: () => Promise<Output>, wantsFiles = true): Promise<string[]> {
    const { terminal, out } = this;
    const writes = out !== undefined && (terminal !== undefined || wantsFiles);
    if (!terminal && !writes) return [];
    const { text, json, warnings = [], files = {} } = await draw();
    await terminal?.printJson(document, json);
    if (text) terminal?.print(text);
    for (const warning of warnings) terminal?.warn(warning);
    if (!writes) return [];
    await writeFileSet(out, files);
    const [page] = Object.keys(files).filter((name) => name.endsWith('.html'));
    const tables = Object.keys(files).filter((name) => /^[^/]*\.(json|csv|md)$/.test(name));
    if (page) terminal?.print(`\nReport: ${join(out, page)}, beside ${listAll(tables)}`);
    if (Object.keys(files).some((name) => name.startsWith('charts/')))
      terminal?.print(`Charts: ${join(out, 'charts')}`);
    return Object.keys(files);
  }
}
