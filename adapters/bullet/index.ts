import type { Engine } from '../engine.js';
import { ownSettings, resolveSettings, type BulletSettings } from './settings.js';

const bullet: Engine<BulletSettings> = {
  name: 'bullet',
  version: '2.82',
  features: new Set([
    'mesh',
    'sphere',
    'parts',
    'lock',
    'restitution',
    'pairFriction',
    'frictionForces',
    'bonds',
    'fracture',
    'turning',
    'dummies',
    'resting',
  ]),
  settings: ownSettings,
  resolveSettings,
  createWorld: async (scene, settings) => (await import('./world.js')).createWorld(scene, settings),
};

export default bullet;
