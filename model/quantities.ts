import * as z from 'zod';

/** m/s² */
export const GRAVITY = 9.81;

export const metres = z.number().positive().meta({ unit: 'm' });
export const metresOrZero = z.number().nonnegative().meta({ unit: 'm' });
export const seconds = z.number().positive().meta({ unit: 's' });
export const secondsOrZero = z.number().nonnegative().meta({ unit: 's' });
export const degrees = z.number().meta({ unit: '°' });
export const hertz = z.number().positive().meta({ unit: 'Hz' });
export const frictionCoefficient = z.number().nonnegative().max(1000);

/** The words of a schema's own rule: `.refine(test, rule(cause, remedy))`. */
export const rule = (cause: string, remedy: string): z.core.$ZodCustomParams => ({ error: cause, params: { remedy } });

type Triple = readonly [number, number, number];

/** It gives a plain array of floats. One that is frozen, as `readonly()` leaves it, slows all arithmetic that it passes through. */
export const triple = (component: z.ZodNumber): z.ZodType<Triple, Triple> =>
  z.tuple([component, component, component]).overwrite((given) => [given[0], given[1], given[2]]);
export const vector = triple(z.number());

/** Names serve as keys of objects, where `__proto__` would vanish. */
export const name = z
  .string()
  .min(1)
  .refine((text) => text !== '__proto__', rule('this name is reserved', 'Choose another.'));
