import type { Vec3 } from '../../geometry/vector.js';
import { LOCKS } from '../../model/block.js';
import { GROUND, type BodyId, type Scene } from '../../model/scene.js';
import { STATE_STRIDE } from '../../model/state.js';
import type { World } from '../engine.js';
import { addBodies, addTies, forgetContacts, holdAxis, putBack, tie } from './bodies.js';
import { bulletChecks } from './checks.js';
import { findCrossedEdges } from './crossed-edges.js';
import { withFootings } from './footings.js';
import { Impacts } from './impacts.js';
import { BODY, expectLayout, GLOBAL, SOLVER, SOLVER_MODE } from './layout.js';
import { bodyLengths } from './lengths.js';
import { LostLoads } from './lost-loads.js';
import { Manifolds } from './manifolds.js';
import { Heap, wordOf, type Ammo } from './module.js';
import { keepNearPointsApart, leaveOutOpenPoints, setFrictionAxes, setPairFriction, takeOffSkins } from './points.js';
import { readBody, readContacts } from './read.js';
import { roundingCarrier } from './rounding.js';
import { dropSeamPoints, levelSeamEdges } from './seams.js';
import type { BulletSettings } from './settings.js';
import { ShapeMaker } from './shapes.js';
import { correctSpherePoints } from './spheres.js';
import { StillPairs } from './still-pairs.js';
import type Types from 'ammojs-typed/wasm';

/** How far a footing stays within its joint's edge, in multiples of `stagger`: clear of any trimmed rim's line. */
const FOOTING_RIM = 3;

export async function createWorld(given: Scene, settings: BulletSettings): Promise<World> {
  const lengths = bodyLengths(given, settings);
  const scene = settings.bullet.footings
    ? withFootings(given, (id) => FOOTING_RIM * lengths.share(id) * settings.bullet.stagger)
    : given;
  const heap = await Heap.take();
  const { ammo } = heap;
  const { lengthScale, skin, roundCone, pairFriction, flushJoint, exactHulls } = settings.bullet;
  const { substeps } = settings;
  const substep = settings.step / substeps;
  const dynamics = createDynamics(ammo, scene, settings);
  const shapes = new ShapeMaker(ammo, scene, lengths, settings);
  const { ground, bodies } = addBodies(ammo, dynamics, shapes, scene, settings);
  const untie = addTies(ammo, dynamics, shapes, scene, (id) => (id === GROUND ? ground : bodies[id]));
  dynamics.setGravity(shapes.vector([0, 0, 0]));
  const manifolds = new Manifolds(ammo, dynamics.getDispatcher(), scene, lengths);
  const impacts = new Impacts(ammo, manifolds, scene, lengths, settings);
  const stillPairs = new StillPairs(ammo, dynamics, manifolds, scene, lengths, exactHulls || shapes.asBoxes);
  heap.skipStillPairs(dynamics.getDispatcher(), stillPairs.table);
  const lostLoads = settings.bullet.keepLoads ? new LostLoads(manifolds, lengths) : undefined;
  if (lostLoads) heap.beforeSearching = (first, second) => lostLoads.remember(first, second);

  const words = bodies.map((body) => wordOf(ammo, body));
  const moving = scene.bodies.flatMap(({ motion }, id) => (motion === 'fixed' ? [] : id));
  const damped = scene.bodies.flatMap(({ motion, damping }, id) =>
    motion === 'free' && damping ? { word: words[id], kept: Math.exp(-damping * substep) } : [],
  );
  const carryRounding = roundingCarrier(ammo, scene, words, substep);
  const forces = new Map<BodyId, { force: Vec3; torque: Vec3 }>();

  const locked = scene.bodies.flatMap(({ lock }, id) =>
    [0, 1, 2].flatMap((axis) => (lock.includes(LOCKS[3 + axis]) ? { word: words[id], axis } : [])),
  );
  const hasSpheres = scene.bodies.some((body) => body.shapes.some(({ kind }) => kind === 'sphere'));
  const bounces = pairFriction && scene.materials.some(({ restitution }) => restitution > 0);

  heap.beforeSolving = () => {
    manifolds.list();
    for (const { word, axis } of locked) holdAxis(manifolds.heap, word, axis);
    if (skin) takeOffSkins(manifolds, lengths);
    stillPairs.carryPoints();
    if (exactHulls && !shapes.asBoxes) findCrossedEdges(manifolds, scene, lengths, impacts.leastSpeed);
    if (exactHulls && hasSpheres) correctSpherePoints(manifolds, lengthScale);
    if (flushJoint) {
      dropSeamPoints(manifolds, lengths);
      levelSeamEdges(manifolds, lengths, impacts.leastSpeed, substep);
      keepNearPointsApart(manifolds, lengths, substep);
    }
    lostLoads?.handOver();
    if (pairFriction) setPairFriction(manifolds, scene, bounces);
    impacts.resolve();
    if (bounces) impacts.deferBounces();
    if (forces.size + damped.length > 0) applyForces();
    if (roundCone) setFrictionAxes(manifolds);
    if (skin) leaveOutOpenPoints(manifolds, impacts.leastSpeed, substep);
    stillPairs.endSubstep();
  };
  if (roundCone) heap.useRoundCone();

  function applyForces(): void {
    // As impulses, because Bullet's friction does not see an applied torque, and lets a resting block slip.
    for (const [id, { force, torque }] of forces) {
      bodies[id].applyCentralImpulse(shapes.vector(force, substep * lengthScale));
      bodies[id].applyTorqueImpulse(shapes.vector(torque, substep * lengthScale ** 2));
    }
    // Bullet's own damping is a share a second, which cannot hold a strong one.
    for (const { word, kept } of damped) {
      for (let i = word + BODY.velocity; i < word + BODY.spin + 3; i++) ammo.HEAPF32[i] *= kept;
    }
  }

  return {
    build: 'WebAssembly',
    adjustments: { skin: shapes.skin, trim: shapes.trim },
    step() {
      // It stays set if Bullet throws, and the heap is then not used again.
      heap.trapped = true;
      // The 0 asks for one step of just this length, without Bullet's own clock.
      for (let i = 0; i < substeps; i++) {
        dynamics.stepSimulation(substep, 0);
        carryRounding();
      }
      heap.trapped = false;
    },
    setGravity: (gravity) => dynamics.setGravity(shapes.vector(gravity)),
    setForce: (body, force, torque) => void forces.set(body, { force, torque }),
    setVelocity: (body, velocity) => bodies[body].setLinearVelocity(shapes.vector(velocity)),
    setSpin: (body, spin) => bodies[body].setAngularVelocity(shapes.vector(spin, 1)),
    readState(into) {
      manifolds.renewViews();
      for (const id of moving) readBody(manifolds.heap, words[id], 1 / lengthScale, into, STATE_STRIDE * id);
    },
    contacts: (of) => readContacts(manifolds, impacts.impulses, settings, of),
    checks: bulletChecks(given, settings, manifolds),
    untie,
    passThrough(body, other) {
      tie(ammo, dynamics, shapes, bodies[body], bodies[other]);
      forgetContacts(dynamics, bodies[body]);
    },
    bodies: {
      remove: (id) => dynamics.removeRigidBody(bodies[id]),
      add: (id, state) => putBack(dynamics, shapes, bodies[id], id, state),
    },
    save: () => heap.save(),
    restore(snapshot) {
      heap.restore(snapshot);
      impacts.impulses.clear();
    },
    [Symbol.dispose]: () => heap[Symbol.dispose](),
  };
}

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
