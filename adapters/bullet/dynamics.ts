import type Types from 'ammojs-typed/wasm';
import type { Scene } from '../../model/scene.js';
import { expectLayout, GLOBAL, SOLVER, SOLVER_MODE } from './layout.js';
import { wordOf, type Ammo } from './module.js';
import type { BulletSettings } from './settings.js';

/** An empty Bullet world with its solver set. */
export function createDynamics(ammo: Ammo, scene: Scene, settings: BulletSettings): Types.btDiscreteDynamicsWorld {
  const { bullet } = settings;
  const configuration = new ammo.btDefaultCollisionConfiguration();
  const dispatcher = new ammo.btCollisionDispatcher(configuration);
  if (scene.bodies.some(({ shapes }) => shapes.some(({ kind }) => kind === 'mesh'))) {
    ammo.btGImpactCollisionAlgorithm.prototype.registerAlgorithm(dispatcher);
  }
  const dynamics = new ammo.btDiscreteDynamicsWorld(
    dispatcher,
    new ammo.btDbvtBroadphase(),
    new ammo.btSequentialImpulseConstraintSolver(),
    configuration,
  );
  dynamics.getDispatchInfo().set_m_enableSatConvex(bullet.exactHulls);
  ammo.HEAPF32[GLOBAL.contactBreakingThreshold] = bullet.contactThreshold;

  const solver = wordOf(ammo, dynamics.getSolverInfo());
  const replace = (heap: Int32Array | Float32Array, field: keyof typeof SOLVER, stock: number, value: number): void => {
    expectLayout(`the solver's ${field}`, heap[solver + SOLVER[field]], stock);
    heap[solver + SOLVER[field]] = value;
  };
  const frictionMode = bullet.roundCone ? SOLVER_MODE.twoDirections | SOLVER_MODE.keptDirections : 0;
  replace(ammo.HEAP32, 'iterations', 10, settings.iterations);
  replace(ammo.HEAP32, 'mode', SOLVER_MODE.stock, SOLVER_MODE.stock | frictionMode);
  replace(ammo.HEAPF32, 'erp', 0.2, settings.erp);
  replace(ammo.HEAPF32, 'splitErp', 0.8, bullet.splitErp);
  replace(ammo.HEAPF32, 'splitThreshold', -0.04, -bullet.splitThreshold * bullet.lengthScale);
  replace(ammo.HEAPF32, 'warmStarting', 0.85, bullet.warmStarting);
  replace(ammo.HEAPF32, 'largestGyroscopicTorque', 100, 1e18);
  return dynamics;
}
