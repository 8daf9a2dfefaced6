import type { Engine } from '../engine.js';
import { checkSettings, ownSettings, resolveSettings, type RapierSettings } from './settings.js';

const rapier: Engine<RapierSettings> = {
  name: 'rapier',
  version: '0.21.0',
  features: new Set([
    'mesh',
    'sphere',
    'parts',
    'lock',
    'restitution',
    'pairFriction',
    'bonds',
    'fracture',
    'turning',
    'dummies',
    'resting',
  ]),
  settings: ownSettings,
  resolveSettings,
  checkSettings,
  createWorld: async (scene, settings) => (await import('./world.js')).createWorld(scene, settings),
};

export default rapier;
