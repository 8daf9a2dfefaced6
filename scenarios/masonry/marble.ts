import { numbersOf } from '../../data/facts.js';

const marble = numbersOf('tilt-walls', 'marble');

/** The block of the tilt-table walls, in SI units. */
export const MARBLE = {
  length: marble('length'),
  thickness: marble('thickness'),
  height: marble('height'),
  density: marble('density'),
  friction: marble('friction'),
  headJoint: marble('headJoint'),
};
