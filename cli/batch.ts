import { Option, type Command } from 'commander';
import { openBatchRunner, type BatchRunner } from '../studies/batch.js';
import { interruptSignal } from './exit.js';
import { jobsOption, positiveNumber } from './options.js';

export interface BatchFlags {
  jobs: number;
  timeout?: number;
}

export const timeoutOption = (): Option =>
  new Option('--timeout <seconds>', 'stop a run that takes longer, and record it as failed').argParser(positiveNumber);

/** Adds the options of every command that makes many runs. */
export function withBatchOptions(command: Command): Command {
  return command.addOption(jobsOption()).addOption(timeoutOption());
}

/** A runner that obeys those options and Ctrl-C: `await using runner = await openRunner(options, out)`. */
export function openRunner({ jobs, timeout }: BatchFlags, out: string): Promise<BatchRunner> {
  return openBatchRunner({ out, jobs, timeout, signal: interruptSignal() });
}
