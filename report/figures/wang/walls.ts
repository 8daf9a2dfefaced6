import { findFact, numbersOf } from '../../../data/facts.js';
import type { FigureRun, RunSpec } from '../figure.js';

/** Every figure asks for stills, so that the tables share the sequences' runs. */
export const wall = (specimen: string): Omit<RunSpec, 'engine'> => ({
  case: specimen,
  scenario: 'tilt-wall',
  set: { specimen },
  stills: true,
});

export const WALLS = ['S1', 'S5', 'S6', 'S7', 'S8', 'S10', 'S22', 'S42'];

export const published = (specimen: string, quantity: string): number => numbersOf('tilt-walls', specimen)(quantity);

export const isAssumed = (specimen: string): boolean => findFact('tilt-walls', specimen, 'facade')!.mark === 'assumed';

/** Null for a wall that falls on the level, or never. */
export const angleOf = ({ result }: FigureRun): number | null => result.measures.collapseAngle ?? null;

export const labelOf = (specimen: string): string => (isAssumed(specimen) ? `${specimen}*` : specimen);

export const ASSUMED_NOTE = '* These layouts are assumed';

export const OWN_SETTINGS =
  "The paper's solver settings are not the default here: they rest on PyBullet's soft contacts, which neither engine has.";
