// The routines that go over a list of bonds.
import { choose, f64, type Code, type WasmFunction } from '../../../wasm/binary.js';
import type { Routine } from '../../../wasm/routine.js';
import type { ArrayName } from '../layout.js';
import {
  compose,
  cross,
  difference,
  dot,
  NOTHING,
  overEach,
  poseOf,
  product,
  scalar,
  scaled,
  sum,
  times,
  units,
  ZERO,
} from './doubles.js';
import { ENDS, Link } from './link.js';

const overLinks = (write: (routine: Routine, link: Link, result: Code) => void): WasmFunction =>
  overEach((routine, bond, result) => write(routine, new Link(routine, bond), result));

/** Starts a step from the loads that the last one left. */
export const hold = (): WasmFunction =>
  overLinks((routine, { own }) => {
    own('held').write(scaled(own('loads').read(), routine.keep(scalar('step'))));
    own('biases').write(NOTHING);
  });

/** Finds each one's axes and arms as its bodies now lie. Their `velocities` must be those of the last step's solution. */
export const placeBonds = (): WasmFunction =>
  overLinks((routine, { own, ends }) => {
    const frames = own('frames').read();
    const poses = ends.map((item) => poseOf(routine, item));
    const rotation = routine.keepAll(compose(poses[0].rotation, frames.slice(0, 4)));
    // Both bodies are pulled at one point, so that a bond cannot change their angular momentum.
    const second = routine.rotated(frames.slice(4), poses[1].rotation);
    const arms = [routine.keepAll(sum(difference(poses[1].position, poses[0].position), second)), second];
    const velocities = ends.map((item) => routine.keepAll(item('velocities').read()));
    const spins = velocities.map((velocity) => velocity.slice(3));
    const swept = ENDS.map((end) => routine.keepAll(cross(spins[end], arms[end])));
    const sliding = routine.keepAll(difference(sum(swept[1], velocities[1]), sum(swept[0], velocities[0])));
    const curving = difference(cross(spins[1], swept[1]), cross(spins[0], sum(swept[0], sum(sliding, sliding))));
    const ahead = [curving, cross(spins[1], spins[0])].map((vector) => routine.keepAll(scaled(vector, scalar('lead'))));

    const turned = units(3).map((unit) => routine.rotated(unit, rotation));
    const axes = own('gains')
      .read()
      .map((gain, i) => routine.keepAll(turned[i % 3].map((part) => choose(f64.greater(gain, ZERO), part, ZERO))));
    own('placings').write([...arms, ...axes].flat());
    own('biases').write(axes.map((axis, i) => dot(axis, ahead[i < 3 ? 0 : 1])));
  });

/** Adds what each one's impulses do to an array of its bodies. */
const spreadOnto = (array: ArrayName): WasmFunction =>
  overLinks((routine, link) => link.spread(routine.keepAll(link.own('impulses').read()), array));

export const addToTotals = (): WasmFunction => spreadOnto('totals');
export const addToChanges = (): WasmFunction => spreadOnto('changes');

/** Adds the impulses that the velocities call for to the bodies' `changes`. */
export const spreadUnbalanced = (): WasmFunction => overLinks((_, link) => link.spread(link.impulses(), 'changes'));

export const findImpulses = (): WasmFunction => overLinks((_, link) => link.own('impulses').write(link.impulses()));

/** Moves each spring's load on by the step. Its result is the fastest that one of them slides, in block sizes a second. */
export const stretch = (): WasmFunction =>
  overLinks((routine, { own }, fastest) => {
    const gained = routine.keepAll(difference(own('impulses').read(), own('held').read()));
    own('loads').add(product(gained, own('loadings').read()));
    own('gains')
      .read(0, 3)
      .forEach((gain, i) => {
        const speed = f64.div(f64.abs(gained[i]), times(gain, scalar('blockSize')));
        routine.set(
          fastest,
          f64.larger(routine.keep(choose(f64.greater(gain, ZERO), speed, f64.of(Infinity))), fastest),
        );
      });
  });

/** Its result is twice the energy in their springs, J. */
export const twiceEnergy = (): WasmFunction =>
  overLinks((routine, { own }, total) => {
    const loads = routine.keepAll(own('loads').read());
    routine.increase([total], [dot(product(loads, loads), own('compliances').read())]);
  });
