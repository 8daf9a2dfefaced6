import { f32x4, i32, local, type Code } from '../../../wasm/binary.js';
import { BODY, BODY_ARRAYS, HEADER } from './layout.js';

/** The first argument of every routine is the address of the header. */
export const header = local(0);

export const integerOf = (name: keyof typeof HEADER): Code => i32.load(header, HEADER[name]);
export const floatOf = (name: keyof typeof HEADER, item = 0): Code => f32x4.loadOne(header, HEADER[name] + 4 * item);

export const itemOf = (array: keyof typeof HEADER, size: number, index: Code): Code =>
  i32.add(integerOf(array), i32.times(index, i32.of(size)));
export const rapiersItemOf = (array: keyof typeof BODY_ARRAYS, body: Code): Code =>
  itemOf(array, BODY_ARRAYS[array][1], body);
/** A fixed body's -1 gives the first record. */
export const recordOf = (body: Code): Code => itemOf('bodies', BODY.size, i32.add(body, i32.of(1)));
