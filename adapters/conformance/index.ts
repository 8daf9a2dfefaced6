import { FLIGHT } from './flight.js';
import { FRICTION } from './friction.js';
import { REPEATABILITY } from './repeatability.js';
import { STANDING } from './standing.js';
import type { ConformanceCheck, Finding } from './trial.js';

/** What every adapter must pass, under any test runner. */
export const CONFORMANCE_CHECKS: readonly ConformanceCheck[] = [...FLIGHT, ...FRICTION, ...STANDING, ...REPEATABILITY];

export const isMet = ({ value, expected, tolerance }: Finding): boolean => Math.abs(value - expected) <= tolerance;
