import { InputError } from '../../model/errors.js';
import type { Stage } from '../stage.js';

/** Refuses, before the run, what could not be measured after it. */
export function checkAftermath({ experiment, dummies, find }: Stage): void {
  const { debris, loading } = experiment;
  if (loading.kind === 'tilt' && (debris || dummies.length > 0)) {
    const key = debris ? 'debris' : 'dummies';
    throw new InputError(
      `${key}: a tilt ends as the collapse begins, before anything has landed. Remove ${key}, or use another loading.`,
    );
  }
  debris?.ignore?.forEach((name) => find(name, 'debris.ignore'));
}
