import type { World } from '../../adapters/engine.js';
import type { Bond } from '../../model/bonds/bond.js';
import type { Measures } from '../../model/result.js';
import type { BodyId, Scene } from '../../model/scene.js';
import { startingState, STATE_STRIDE, VELOCITY } from '../../model/state.js';
import { settleSteps } from '../loadings/settle.js';
import type { Setup } from '../stage.js';
import { passOn, saveWith, restoreWith } from '../wrap-world.js';
import type { Resultants } from './breaking.js';
import { Holder, type HolderMemory } from './holder.js';
import { Ledger, type LedgerMemory } from './ledger.js';
import { closelyBonded } from './near-pairs.js';
import { SIX } from './six.js';

/** What a run can ask of its bonds. */
export interface Bonds {
  /** In their springs, and what the motors have given so far, J. */
  energy(): number;
  motorWork(): number;
  brokenCount(): number;
  resultantsOf(bond: number): Resultants;
  /** The upward force of those that tie the structure to its supports, N. */
  lift(): number;
  /** The farthest that one has come apart beyond what its springs explain, m. */
  slip(): number;
  measures(): Pick<Measures, 'brokenBonds' | 'bondForces'>;
  /** For a body that leaves the world. */
  releaseAllOf(body: BodyId): void;
}

interface Memory {
  readonly steps: number;
  readonly motorWork: number;
  readonly tied: number[];
  readonly energy: number;
  readonly holder: HolderMemory;
  readonly ledger: LedgerMemory;
}

/** A world in which the scene's bonds hold, and break. The engine has `ties` as further bonds, after the scene's. */
export function withBonds(
  world: World,
  scene: Scene,
  ties: readonly Bond[],
  setup: Setup,
): World & { readonly bonds: Bonds } {
  const { step } = setup.settings;
  const state = startingState(scene);
  const holder = new Holder(world, scene, setup.settings, setup.scale);
  const ledger = new Ledger(scene, holder, state);
  const motors = scene.bonds.flatMap(({ motor }, bond) => (motor ? { bond, ...motor } : []));
  let held = ledger.held();
  let steps = -settleSteps(setup);
  let motorWork = 0;
  let tied = [...ties.keys()];

  function release(bonds: readonly number[]): void {
    if (bonds.length === 0) return;
    for (const bond of bonds) {
      ledger.release(bond);
      if (!scene.bonds[bond].contact) world.untie!(bond);
    }
    holder.release(new Set(bonds));
    held = ledger.held();
    if (tied.length === 0) return;
    const isClose = closelyBonded(scene, held);
    const loose = new Set(tied.filter((tie) => !isClose(ties[tie].bodies)));
    for (const tie of loose) world.untie!(scene.bonds.length + tie);
    tied = tied.filter((tie) => !loose.has(tie));
  }

  function motorSpeeds(time: number): Map<number, number> {
    const running = time > 0 ? motors.filter(({ bond }) => !ledger.memory.released[bond]) : [];
    return new Map(running.map(({ bond, speed, rise }) => [bond, speed * Math.min(1, time / rise)]));
  }

  return {
    ...passOn(world),
    step() {
      const time = ++steps * step;
      const speeds = motorSpeeds(time);
      holder.beforeStep(state, speeds);
      world.step();
      world.readState(state);
      holder.afterStep(state);
      for (const [bond, speed] of speeds) motorWork += speed * holder.linkage.impulses[SIX * bond + 3];
      release(ledger.judge(held, time));
    },
    setGravity: (gravity) => world.setGravity((holder.gravity = gravity)),
    setForce: (body, force, torque) => holder.setForce(body, force, torque),
    setVelocity(body, velocity) {
      world.setVelocity(body, velocity);
      state.set(velocity, STATE_STRIDE * body + VELOCITY);
    },
    readState: (into) => into.set(state),
    bodies: world.bodies && {
      remove: (body) => world.bodies!.remove(body),
      add(body, from) {
        world.bodies!.add(body, from);
        state.set(from.subarray(STATE_STRIDE * body, STATE_STRIDE * (body + 1)), STATE_STRIDE * body);
      },
    },
    save() {
      const memory = { steps, motorWork, tied, energy: ledger.energy, holder: holder.save(), ledger: ledger.memory };
      return saveWith<Memory>(world, memory);
    },
    restore(snapshot) {
      const memory = restoreWith<Memory>(world, snapshot);
      ({ steps, motorWork, tied, energy: ledger.energy, ledger: ledger.memory } = memory);
      held = ledger.held();
      holder.restore(memory.holder, held);
      world.readState(state);
    },
    bonds: {
      energy: () => ledger.energy,
      motorWork: () => motorWork,
      brokenCount: () => ledger.memory.breaks.length,
      resultantsOf: (bond) => ledger.resultantsOf(bond),
      lift: () => ledger.lift(held),
      slip: () => ledger.slip(held),
      measures: () => ({
        brokenBonds: ledger.memory.breaks,
        bondForces: scene.bonds.map((_, bond) => ledger.forcesOf(bond)),
      }),
      releaseAllOf: (body) => release(held.filter((bond) => scene.bonds[bond].bodies.includes(body))),
    },
  };
}
