import type { Engine } from '../engine.js';
import { BREAKING } from './breaking.js';
import { FLIGHT } from './flight.js';
import { FRICTION } from './friction.js';
import { REPEATABILITY } from './repeatability.js';
import { STANDING } from './standing.js';
import type { ConformanceCheck, Finding } from './trial.js';

const CHECKS = [...FLIGHT, ...FRICTION, ...STANDING, ...BREAKING, ...REPEATABILITY];

/** What an adapter must pass, under any test runner. */
export const checksFor = ({ features, lacks }: Engine): ConformanceCheck[] =>
  CHECKS.filter(({ needs, sets }) => (!needs || features.has(needs)) && !(sets && lacks?.includes(sets)));

export const isMet = ({ value, expected, tolerance }: Finding): boolean => Math.abs(value - expected) <= tolerance;
