import * as z from 'zod';
import type { Engine } from '../engine.js';
import { resolveSettings } from './settings.js';

/** The distinct element method: rigid blocks on springs, stepped explicitly in double precision. */
const dem: Engine = {
  name: 'dem',
  version: '1',
  features: new Set([
    'jointStiffness',
    'parts',
    'lock',
    'pairFriction',
    'frictionForces',
    'bonds',
    'fracture',
    'turning',
    'dummies',
  ]),
  settings: z.strictObject({}),
  lacks: ['iterations', 'erp', 'margin'],
  resolveSettings,
  createWorld: async (scene, settings) => (await import('./world.js')).createWorld(scene, settings),
};

export default dem;
