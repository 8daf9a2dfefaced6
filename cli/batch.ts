import type { Command } from 'commander';
import { openBatchRunner, type BatchRunner } from '../studies/batch.js';
import { interruptSignal } from './exit.js';
import { jobsOption, timeoutOption } from './options.js';

export interface BatchFlags {
  jobs: number;
  timeout?: number;
}

/** Adds the options of every command that makes many runs. */
export function withBatchOptions(command: Command): Command {
  return command.addOption(jobsOption()).addOption(timeoutOption());
}

/** A runner that obeys those options and Ctrl-C: `await using runner = await openRunner(options, out)`. */
export function openRunner({ jobs, timeout }: BatchFlags, out: string): Promise<BatchRunner> {
  return openBatchRunner({ out, jobs, timeout, signal: interruptSignal() });
}
