// The routines that go over a list of bodies.
import { SPIN, VELOCITY } from '../../../model/state.js';
import { f64, type WasmFunction } from '../../../wasm/binary.js';
import { BONDS } from '../../tolerances.js';
import { SIX } from '../layout.js';
import {
  combination,
  difference,
  DIRECTIONS,
  dot,
  factored,
  itemsOf,
  loadMatrix,
  NOTHING,
  overEach,
  plus,
  poseOf,
  scalar,
  scaled,
  solved,
  sum,
  times,
  units,
  ZERO,
} from './doubles.js';

const CONSTANTS = { mass: 0, inertia: 1, weight: 4, locks: 5 };

/** Finds each one's masses as it now lies. */
export const placeBodies = (): WasmFunction =>
  overEach((routine, body) => {
    const item = itemsOf(routine, body);
    const constants = item('constants').read();
    const { rotation } = poseOf(routine, item);
    const axes = units(3).map((unit) => routine.rotated(unit, rotation));
    const inertia = [0, 1, 2].map((i) =>
      combination(
        axes,
        axes.map((axis, k) => times(constants[CONSTANTS.inertia + k], axis[i])),
      ),
    );
    const masses = units(SIX).map((unit, i) => {
      const own = i < 3 ? scaled(unit, constants[CONSTANTS.mass]) : [ZERO, ZERO, ZERO, ...inertia[i - 3]];
      return routine.keepAll(sum(own, scaled(unit, constants[CONSTANTS.locks + i])));
    });
    item('masses').write(masses.flat());
    item('massFactors').write(factored(routine, masses).flat());
  });

/** Sets each one's velocity to what the step would leave without the bonds, and starts its total with the other forces. */
export const predict = (): WasmFunction =>
  overEach((routine, body) => {
    const item = itemsOf(routine, body);
    const step = routine.keep(scalar('step'));
    const given = routine.keepAll(scaled(item('applied').read(), step));
    const weight = routine.keep(times(step, item('constants').read()[CONSTANTS.weight]));
    const impulse = DIRECTIONS.map((i) => (i < 3 ? plus(given[i], times(weight, scalar('gravity', i))) : given[i]));
    const gained = solved(routine, loadMatrix(item('massFactors').at), impulse);
    item('totals').write(given);
    item('changes').write(NOTHING);
    item('velocities').write(sum(sum(item('state').read(VELOCITY), gained), item('expected').read()));
  });

/** Expects of each one's contacts the impulse in its `changes` too. */
export const expectImpulses = (): WasmFunction =>
  overEach((routine, body) => {
    const item = itemsOf(routine, body);
    item('expected').add(solved(routine, loadMatrix(item('massFactors').at), item('changes').read()));
  });

/** Learns what the contacts do from a state after the step, against the velocities that the bonds were solved for. */
export const learn = (): WasmFunction =>
  overEach((routine, body) => {
    const item = itemsOf(routine, body);
    const surprise = difference(item('state').read(VELOCITY), item('velocities').read());
    item('expected').add(scaled(surprise, f64.of(BONDS.learning)));
  });

/** Its result is the fastest of the `rebounds`. Each is a change of velocity along the expected one, by their energies. */
export const measureRebounds = (): WasmFunction =>
  overEach((routine, body, fastest) => {
    const item = itemsOf(routine, body);
    const [masses, expected] = [loadMatrix(item('masses').at), routine.keepAll(item('expected').read())];
    const impulse = routine.keepAll(masses.map((row) => dot(row, expected)));
    const work = dot(impulse, difference(item('velocities').read(), item('state').read(VELOCITY)));
    const mass = f64.min(masses[0][0], f64.min(masses[1][1], masses[2][2]));
    const speed = routine.keep(f64.div(work, f64.sqrt(times(dot(impulse, expected), mass))));
    item('rebounds').write([speed]);
    routine.set(fastest, f64.larger(speed, fastest));
  });

/** Its result is the fastest of their spins, rad/s. */
export const fastestSpin = (): WasmFunction =>
  overEach((routine, body, fastest) => {
    for (const spin of itemsOf(routine, body)('velocities').read(SPIN - VELOCITY))
      routine.set(fastest, f64.larger(f64.abs(spin), fastest));
  });
