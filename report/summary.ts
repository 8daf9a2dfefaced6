import type { Loading, Signal } from '../model/loading.js';
import type { Result } from '../model/result.js';
import { stageOf } from '../simulation/stage.js';
import { formatLength, formatNumber } from './numbers.js';

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The experiment in one line. */
export function summaryOf({ experiment, freeBlocks, measures }: Result): string {
  const held = stageOf(experiment).scene.blocks.length - freeBlocks;
  const blocks = held
    ? `${counted(freeBlocks, 'free block')} and ${held} ${experiment.loading.kind === 'push' ? 'fixed or driven' : 'fixed'}`
    : counted(freeBlocks, 'block');
  const bonds = measures.bondForces?.length ? `, ${counted(measures.bondForces.length, 'bond')}` : '';
  const people = experiment.dummies?.length;
  const dummies = people ? `, ${people} ${people === 1 ? 'dummy' : 'dummies'}` : '';
  return `${blocks}${bonds}${dummies}, ${loadingText(experiment.loading)}`;
}

function loadingText(loading: Loading): string {
  if (loading.kind === 'rest') return `on still ground for ${formatNumber(loading.duration)} s`;
  if (loading.kind === 'push') return `pushed for up to ${formatNumber(loading.duration)} s`;
  if (loading.kind === 'tilt') {
    const toward = ['+x', '+y', '−x', '−y'][(((loading.azimuth % 360) + 360) % 360) / 90];
    return `tilted toward ${toward ?? `azimuth ${formatNumber(loading.azimuth)}°`}${loading.ramp ? ' on a ramp' : ''}`;
  }
  const signals = (['x', 'y', 'z'] as const).flatMap((axis) =>
    loading[axis] ? `along ${axis} by ${signalText(loading[axis])}` : [],
  );
  return `shaken ${signals.join(', ')}`;
}

function signalText({ sine, samples }: Signal): string {
  if (!sine) return samples?.source ?? 'a record';
  const amplitude =
    sine.displacement === undefined ? `${formatNumber(sine.acceleration)} m/s²` : formatLength(sine.displacement);
  return `a sine of ${amplitude} at ${formatNumber(sine.frequency)} Hz`;
}
