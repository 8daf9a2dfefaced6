import * as z from 'zod';
import { InputError } from '../../model/errors.js';
import { degrees, metres, metresOrZero } from '../../model/quantities.js';
import type { SolverSettings } from '../../model/result.js';
import { fallTime, placesOf, type SceneScale } from '../../model/scene-scale.js';
import type { EngineCheck, EnginePreset, SolverOverrides } from '../engine.js';
import { impactShare, isWall, leastOver, overlay, tidy } from '../settings.js';

/** °: no body turns farther from where it was. */
export const NEVER = 360;

export const ownSettings = z.strictObject({
  contactFrequency: z
    .number()
    .nonnegative()
    .meta({ unit: 'Hz', description: 'the stiffness of contacts; another way to give erp' }),
  dampingRatio: z.number().positive().describe('the damping of contacts, as a share of critical'),
  stiffGround: z.boolean().describe('give contacts with fixed bodies that frequency too; Rapier keeps them at 60 Hz'),
  frictionModel: z
    .enum(['simplified', 'coulomb'])
    .describe('coulomb: friction at each contact point; simplified: once for a joint, which is too strong in twist'),
  opposeSlip: z
    .boolean()
    .describe('with coulomb, turn friction squarely against the slip; it is up to 15 % weak otherwise'),
  carryRounding: z
    .boolean()
    .describe('carry what rounding takes from a move on to the next; a wall at rest walks otherwise'),
  impactTolerance: z.number().nonnegative().meta({
    unit: 'm/s',
    description: 'with coulomb, a contact that is further out than this gets more passes; 0 for none',
  }),
  flushTolerance: metresOrZero.describe('the highest step between two faces that a block slides over; 0 for none'),
  headClearance: metresOrZero.describe(
    'the gap that is given to the closed head joints of a wall, which otherwise wedge',
  ),
  pairFriction: z
    .boolean()
    .describe("use the experiment's friction and restitution for a pair; Rapier averages the two"),
  lengthUnit: metres.describe("the size that Rapier's hidden tolerances are scaled to"),
  predictionDistance: metresOrZero.describe('how far apart two shapes get contact points'),
  contactReuse: metresOrZero.describe('how far a pair may move before its contact points are found again'),
  reuseTurn: degrees
    .min(0)
    .max(NEVER)
    .describe('how far blocks may turn together before all contact points are found again'),
  reuseSteps: z
    .int()
    .min(1)
    .max(1000)
    .describe('the steps from one full search for contacts to the next; between them, only quick moves are looked at'),
  speedLimit: z.number().positive().meta({ unit: 'm/s', description: 'Rapier holds every body below this' }),
  correctionRate: z.number().positive().meta({
    unit: '1/s',
    description:
      'the fastest that an overlap is taken out, in length units; it also caps the load that a contact can bear',
  }),
  quadFaces: z.boolean().describe('cover a face of more than four corners with strips of four'),
  stagger: metresOrZero.describe(
    'how much the margins of touching hulls, or of blocks that strike each other, differ; faces that share an edge lose contact points',
  ),
});

export interface RapierSettings extends SolverSettings {
  rapier: z.output<typeof ownSettings>;
}

const STOCK: RapierSettings = {
  step: 1 / 60,
  substeps: 4,
  iterations: 1,
  erp: 0,
  margin: 0,
  rapier: {
    contactFrequency: 30,
    dampingRatio: 10,
    stiffGround: false,
    frictionModel: 'simplified',
    opposeSlip: false,
    carryRounding: false,
    impactTolerance: 0,
    flushTolerance: 0,
    headClearance: 0,
    pairFriction: false,
    lengthUnit: 1,
    predictionDistance: 0.02,
    contactReuse: 0.05,
    reuseTurn: NEVER,
    reuseSteps: 1,
    speedLimit: 400,
    correctionRate: 3,
    quadFaces: false,
    stagger: 0,
  },
};

const REFINEMENT = { draft: 0.6, standard: 1, fine: 2 };

/** How many steps and substeps `standard` takes in the time that a block needs to fall its own size. */
const RATES = {
  // Blocks that brace each other. The substeps hold the sag of the courses, and follow their number.
  wall: { steps: 13, substeps: 240, substepsPerCourse: 24, iterations: 2 },
  // The cheapest that holds the published walls. Its many courses damp each other, so one iteration does not ring.
  largeWall: { steps: 13, substeps: 140, substepsPerCourse: 14, iterations: 1 },
  // Columns, arches and single blocks have less to spare: a sag is a lean, and a lean fells them.
  // With one iteration, a stack of slabs can ring for ever.
  other: { steps: 50, substeps: 440, substepsPerCourse: 20, iterations: 2 },
  // An impact is timed to within a step, and needs a few substeps to pass.
  impacts: { steps: 500, substeps: 2000 },
};

/** In block sizes. */
const LENGTHS = {
  // Rapier's hidden tolerances are meant for bodies of a few units.
  unit: 0.35,
  // With less, a wall's contact points come and go, and shake it down at too low an angle.
  interlocked: { prediction: 0.018, reuse: 0.018 },
  // A rocking block needs its points found again as soon as it turns.
  loose: { prediction: 0.007, reuse: 0.001 },
  // Hulls that touch exactly give Rapier wild normals. A margin keeps their cores apart, and a stagger their edges.
  hulls: { margin: 1e-3, loneMargin: 1e-4, stagger: 1e-3 },
  // Less than any step that is built on purpose. It is raised where a loaded slab sinks further than its neighbour.
  flush: { least: 1e-3, most: 0.02 },
  // More than blocks turn into their head joints as a wall settles, and less than any mason leaves.
  headClearance: 6e-4,
};

/** Contacts ring when their frequency times the substep is any larger. */
const CYCLES_PER_SUBSTEP = 0.175;
/** The top of a stack N deep sinks by about half of g (N h)², for a substep h. This leaves some to spare. */
const SAG = 0.75;
/** In the speeds that gravity gives in a substep. A lesser blow is left to the ordinary passes, and rebounds a little. */
const IMPACT_TOLERANCE = 6;
/** Of a fast block's travel. A contact that is found only once it overlaps springs back, as if it had restitution. */
const STEPS_FORESEEN = 1.5;
/** In free blocks. */
const LARGE_WALL = 200;

const ratesFor = (place: SceneScale): typeof RATES.other =>
  !isWall(place) ? RATES.other : place.freeBlocks > LARGE_WALL ? RATES.largeWall : RATES.wall;
/** °: a lever arm is then out by half a thousandth of its length. */
const REUSE_TURN = 0.03;
/** m/s: beyond anything that falls or is thrown. */
const SPEED_LIMIT = 1e4;

/** Bonds need far shorter steps than contacts do. More of them than this between two looks at a pair gain little. */
const MOST_REUSE_STEPS = 8;

/** The longest step and the longest substep that the contacts of a place can have, s. */
function stepsFor(place: SceneScale): { step: number; substep: number } {
  const fall = fallTime(place.blockSize, place.gravity);
  const [rates, impacts] = [ratesFor(place), impactShare(place)];
  const steps = Math.max(rates.steps, RATES.impacts.steps * impacts);
  const substeps = Math.max(
    rates.substeps,
    rates.substepsPerCourse * place.stackDepth,
    RATES.impacts.substeps * impacts,
  );
  return { step: fall / steps, substep: fall / substeps };
}

const reachOf = ({ interlocked, blockSize }: SceneScale, what: 'prediction' | 'reuse'): number =>
  LENGTHS[interlocked ? 'interlocked' : 'loose'][what] * blockSize;

const mostOver: typeof leastOver = (scale, demand) => -leastOver(scale, (place) => -demand(place));

function fromScene(scale: SceneScale, refinement: number): RapierSettings {
  const smallest = leastOver(scale, (place) => place.blockSize);
  const ofContacts = leastOver(scale, (place) => stepsFor(place).step);
  const longest = Math.min(
    ofContacts,
    leastOver(scale, (place) => place.longestStep),
  );
  const step = tidy(longest / refinement);
  const substep = leastOver(scale, (place) => stepsFor(place).substep) / refinement;
  const { margin, loneMargin, stagger } = LENGTHS.hulls;
  const lengthUnit = tidy(LENGTHS.unit * scale.blockSize);
  const hasHits = scale.freeBlocks > 1 && mostOver(scale, (place) => place.hitSpeed) > 0;
  const hullSize = scale.hasHulls ? smallest : 0;
  return {
    ...STOCK,
    step,
    substeps: Math.max(2, Math.round(step / substep)),
    iterations: mostOver(scale, (place) => ratesFor(place).iterations),
    margin: tidy((scale.freeBlocks > 1 ? margin : loneMargin) * hullSize),
    rapier: {
      ...STOCK.rapier,
      stiffGround: true,
      frictionModel: 'coulomb',
      opposeSlip: true,
      carryRounding: true,
      impactTolerance: tidy(IMPACT_TOLERANCE * scale.gravity * substep),
      flushTolerance: tidy(LENGTHS.flush.least * smallest),
      headClearance: tidy(LENGTHS.headClearance * smallest),
      pairFriction: true,
      lengthUnit,
      predictionDistance: tidy(
        mostOver(scale, (place) => Math.max(reachOf(place, 'prediction'), STEPS_FORESEEN * place.hitSpeed * step)),
      ),
      contactReuse: tidy(leastOver(scale, (place) => reachOf(place, 'reuse'))),
      reuseTurn: REUSE_TURN,
      reuseSteps: scale.bonded ? Math.min(MOST_REUSE_STEPS, Math.floor(ofContacts / longest)) : 1,
      speedLimit: SPEED_LIMIT,
      // The speed of a fall from the top. A light block is crushed where this is too low for its load.
      correctionRate: tidy(Math.sqrt(2 * scale.gravity * scale.extent) / lengthUnit),
      quadFaces: true,
      stagger: tidy(stagger * (hasHits ? smallest : hullSize)),
    },
  };
}

/** An ERP of 1 would be an infinite frequency. */
const LARGEST_ERP = 0.9999;

export function resolveSettings(preset: EnginePreset, scale: SceneScale, overrides: SolverOverrides): RapierSettings {
  const settings = withFrequency(preset, scale, overrides);
  const { contactFrequency, flushTolerance } = settings.rapier;
  if (!flushTolerance || !contactFrequency || ownOf(overrides).flushTolerance !== undefined) return settings;
  const sag = mostOver(scale, ({ gravity, stackDepth, blockSize }) =>
    Math.min(
      SAG * gravity * ((stackDepth * CYCLES_PER_SUBSTEP) / contactFrequency) ** 2,
      LENGTHS.flush.most * blockSize,
    ),
  );
  return { ...settings, rapier: { ...settings.rapier, flushTolerance: Math.max(flushTolerance, tidy(sag)) } };
}

const ownOf = ({ rapier = {} }: SolverOverrides): Partial<RapierSettings['rapier']> => rapier as object;

/** Each of the contact frequency and the ERP follows from the other. */
function withFrequency(preset: EnginePreset, scale: SceneScale, overrides: SolverOverrides): RapierSettings {
  const settings = overlay(preset === 'stock' ? STOCK : fromScene(scale, REFINEMENT[preset]), overrides, 'rapier');
  const { rapier } = settings;
  const substep = settings.step / settings.substeps;
  const given = ownOf(overrides).contactFrequency;
  // Rapier's ERP is h·ω / (h·ω + 2ζ), for a substep h.
  const perErpOdds = rapier.dampingRatio / (Math.PI * substep);
  if (given === undefined && overrides.erp !== undefined) {
    const erp = Math.min(overrides.erp, LARGEST_ERP);
    return { ...settings, rapier: { ...rapier, contactFrequency: (perErpOdds * erp) / (1 - erp) } };
  }
  const contactFrequency = given ?? (preset === 'stock' ? rapier.contactFrequency : tidy(CYCLES_PER_SUBSTEP / substep));
  const erp = contactFrequency / (contactFrequency + perErpOdds);
  // A stored result gives both, and they agree.
  if (overrides.erp !== undefined && Math.abs(Math.min(overrides.erp, LARGEST_ERP) - erp) > 1e-9) {
    const cause = 'on Rapier it sets solver.rapier.contactFrequency, which is given too';
    throw new InputError(['solver', 'erp'], cause, 'Give only one.');
  }
  return { ...settings, erp: overrides.erp ?? erp, rapier: { ...rapier, contactFrequency } };
}

/** In contact frequencies of `standard`. Small walls follow a solver in double precision at 2, and stand up to 1° longer at 4. */
const STIFFEST_WALL = 3;

export function checkSettings({ rapier }: RapierSettings, scale: SceneScale): EngineCheck[] {
  const value = rapier.contactFrequency / resolveSettings('standard', scale, {}).rapier.contactFrequency;
  if (!scale.seeksOnset || !placesOf(scale).some(isWall) || value <= STIFFEST_WALL) return [];
  const warning = `The contacts' frequency is ${Number(value.toPrecision(2))} times that of the preset standard. On Rapier a slipping wall may then jam, and stand 1° too long. Refine no further than the preset fine, and check with the engine bullet.`;
  return [{ name: 'stiff', value, limit: STIFFEST_WALL, unit: '', warning }];
}
