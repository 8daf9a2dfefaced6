// Dry joints with a stiffness: their keys, and the law for each pair of materials.
import * as z from 'zod';
import { InputError } from './errors.js';
import type { ElasticJoints, JointLaw } from './joint-law.js';
import type { MaterialLookup } from './names.js';
import { hertz, name, rule } from './quantities.js';

/** Pa/m. Any stiffness of masonry that is written in MPa/m or GPa/m lies below the first. A rubber pad lies above the second. */
const SOFTEST = { accepted: 2e5, usual: 1e7 };
export const STIFFNESS_UNITS = 'The unit is Pa/m: 1 MPa/m is 1e6, and 1 GPa/m, which is 1 N/mm³, is 1e9.';
/** A pair without a stiffness is this many times as stiff as the stiffest that has one, and so gives a hundredth as much. */
const AS_IF_RIGID = 100;
const USUAL_DAMPING = 0.05;

const perArea = z
  .number()
  .positive()
  .refine((value) => value <= 0 || value >= SOFTEST.accepted, rule('it is far too soft for a joint', STIFFNESS_UNITS));

const stiffness = z.strictObject({
  normal: perArea.meta({ unit: 'Pa/m', description: 'kn: the stress for each metre that a joint closes' }),
  shear: perArea.optional().meta({ unit: 'Pa/m', description: 'ks; the same as normal by default' }),
});

const damping = z.number().min(0).max(1, 'it is a share of critical, so 5 % is 0.05');

export const jointsSchema = z
  .strictObject({
    stiffness: stiffness.optional().describe('of every contact that no pair names'),
    damping: damping
      .optional()
      .describe(`a share of critical, for two blocks on their joint; ${USUAL_DAMPING} by default`),
    frequency: hertz
      .optional()
      .describe('with it, damping is proportional to stiffness, and is that share at this frequency'),
    pairs: z
      .array(z.strictObject({ between: z.tuple([name, name]), stiffness, damping: damping.optional() }))
      .optional()
      .describe('for pairs of materials'),
    points: z.int().min(2).max(9).optional().describe('springs along each side of a joint; 3 by default'),
    areas: z
      .enum(['exact', 'tributary'])
      .optional()
      .describe("how the springs share a joint's area: for its true rocking stiffness, the default, or as in 3DEC"),
  })
  .refine(
    (joints) => Boolean(joints.stiffness ?? joints.pairs?.length),
    rule('it gives no stiffness', 'Add stiffness: { normal, shear } in Pa/m, or leave joints out for rigid ones.'),
  );

export type Joints = z.output<typeof jointsSchema>;

export function elasticJointsOf(joints: Joints, materialCount: number, lookUp: MaterialLookup): ElasticJoints {
  const { pairs = [], points = 3, areas = 'exact', frequency } = joints;
  const lawOf = (given: z.output<typeof stiffness>, damping = joints.damping ?? USUAL_DAMPING): JointLaw => ({
    normal: given.normal,
    shear: given.shear ?? given.normal,
    damping,
  });
  const stiffest = pairs.reduce((most, { stiffness: { normal, shear = 0 } }) => Math.max(most, normal, shear), 0);
  const general = lawOf(joints.stiffness ?? { normal: AS_IF_RIGID * stiffest });
  const laws = Array.from({ length: materialCount }, () => Array<JointLaw>(materialCount).fill(general));
  pairs.forEach(({ between, stiffness, damping }, i) => {
    const where = ['joints', 'pairs', i, 'between'];
    const [a, b] = between.map((material) => lookUp(material, where));
    if (laws[a][b] !== general) throw new InputError(where, 'this pair is given twice', 'Keep one of the two.');
    laws[a][b] = laws[b][a] = lawOf(stiffness, damping);
  });
  return { laws, points, areas, frequency };
}

/** For a stiffness that could be meant, but is more likely in the wrong unit. */
export function softJointWarnings(joints: Joints | undefined): string[] {
  const given = [joints, ...(joints?.pairs ?? [])].flatMap((each) => Object.values(each?.stiffness ?? {}));
  const softest = given.reduce((least, value = Infinity) => Math.min(least, value), Infinity);
  return softest < SOFTEST.usual
    ? [`A joint's stiffness of ${softest} Pa/m is softer than a rubber pad's. ${STIFFNESS_UNITS}`]
    : [];
}
