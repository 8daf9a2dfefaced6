import { moduleOf } from '../../../wasm/modules.js';
import type { Allocation, Kernel } from '../kernel.js';
import { returnContacts, takeContacts } from './exchange.js';
import type { ImpactSolver } from './impacts.js';
import { LANES, WIDTH } from './lanes.js';
import { BODY, BODY_ARRAYS, CONTEXT, GROUP, HEADER, PAIR_STRIDE, PARAMETERS, QUARTET } from './layout.js';
import { accelerate, advance, returnBodies, takeBodies } from './motion.js';
import { press, relax, type Pass } from './passes.js';

type Routines = Record<'takeBodies' | 'accelerate' | 'advance' | 'returnBodies', (header: number) => void> &
  Record<'takeContacts' | 'returnContacts', (header: number, chunks: number) => void> &
  Record<'press' | 'relax', Pass>;

/** A thread has one kernel, and so one memory. */
const compiled = new Map<boolean, Routines>();

function routinesFor(kernel: Kernel, opposeSlip: boolean): Routines {
  if (!compiled.has(opposeSlip)) {
    const module = moduleOf({
      takeBodies: takeBodies(),
      takeContacts: takeContacts(opposeSlip),
      accelerate: accelerate(),
      press: press(),
      advance: advance(),
      relax: relax(opposeSlip),
      returnContacts: returnContacts(),
      returnBodies: returnBodies(),
    });
    compiled.set(opposeSlip, kernel.instantiate(module) as Routines);
  }
  return compiled.get(opposeSlip)!;
}

/** rad: Rapier lets no body turn farther in a step. */
const LARGEST_TURN = Math.PI / 4;
/** The bytes of a cache line, which each body's record fills. */
const LINE = 64;
const HEADER_BYTES = LINE * Math.ceil(HEADER.size / LINE);
/** Room for the contacts to grow in number, as a factor. */
const SPARE = 1.25;

/**
 * Takes the substeps of one step in Rapier's place, with its equations and in its order. Rapier solves each point for
 * the twelve velocities of two bodies, and goes over the contacts three times in a substep. This solves the points of a
 * joint for the six of one body against the other, and goes over them twice.
 */
export class Substeps {
  private readonly routines: Routines;
  private records: Allocation | undefined;

  constructor(
    private readonly kernel: Kernel,
    opposeSlip: boolean,
    /** The address of the bodies' remainders. */
    private readonly remainders = 0,
    private readonly impacts?: ImpactSolver,
  ) {
    this.routines = routinesFor(kernel, opposeSlip);
  }

  /** From the addresses of the solver's context and of its one group of bodies. */
  take(context: number, group: number): void {
    const { routines } = this;
    const { integers } = this.kernel.memory;
    const bodies = integers[(group + GROUP.bodyCount) >>> 2];
    const chunks = integers[(group + GROUP.chunkCount) >>> 2];
    const substeps = integers[(group + GROUP.substeps) >>> 2];
    const iterations = integers[(group + GROUP.iterations) >>> 2];
    const header = this.placeRecords(bodies, chunks);
    this.fillHeader(header, context, group);
    routines.takeBodies(header);
    for (let substep = 0; substep < substeps; substep++) {
      routines.accelerate(header);
      if (substep === 0) routines.takeContacts(header, chunks);
      for (let i = 0; i < iterations; i++) this.solve(routines.press, header, chunks, i === 0);
      routines.advance(header);
      this.solve(routines.relax, header, chunks, true);
    }
    routines.returnContacts(header, chunks);
    routines.returnBodies(header);
  }

  free(): void {
    this.records?.free();
  }

  private solve(pass: Pass, header: number, chunks: number, isFirst: boolean): void {
    pass(header, 0, chunks, isFirst ? 1 : 0, 0);
    this.impacts?.afterPass(pass, header, chunks);
  }

  /** Returns the address of the header. Nothing in the records lasts from one step to the next. */
  private placeRecords(bodies: number, chunks: number): number {
    const quartets = HEADER_BYTES + BODY.size * (bodies + 1);
    const pairs = quartets + QUARTET.size * Math.ceil(bodies / LANES);
    const size = pairs + PAIR_STRIDE * chunks;
    if (!this.records || this.records.size < size) {
      this.free();
      this.records = this.kernel.allocate(WIDTH * Math.ceil((SPARE * size) / WIDTH), LINE);
    }
    const header = this.records.address;
    const { integers, floats } = this.kernel.memory;
    const at = header >>> 2;
    integers[at + HEADER.bodyCount / 4] = bodies;
    integers[at + HEADER.bodies / 4] = header + HEADER_BYTES;
    integers[at + HEADER.quartets / 4] = header + quartets;
    integers[at + HEADER.pairs / 4] = header + pairs;
    floats[at + HEADER.restPose / 4 + 3] = 1;
    return header;
  }

  private fillHeader(header: number, context: number, group: number): void {
    const { integers, floats } = this.kernel.memory;
    const at = header >>> 2;
    const arrays = integers[(context + CONTEXT.bodies) >>> 2];
    integers[at + HEADER.velocities / 4] = integers[(arrays + BODY_ARRAYS.velocities[0]) >>> 2];
    integers[at + HEADER.poses / 4] = integers[(arrays + BODY_ARRAYS.poses[0]) >>> 2];
    integers[at + HEADER.gains / 4] = integers[(arrays + BODY_ARRAYS.gains[0]) >>> 2];
    integers[at + HEADER.inertias / 4] = integers[(arrays + BODY_ARRAYS.inertias[0]) >>> 2];
    integers[at + HEADER.chunks / 4] = integers[(context + CONTEXT.chunks) >>> 2];
    integers[at + HEADER.geometry / 4] = integers[(context + CONTEXT.geometry) >>> 2];
    integers[at + HEADER.remainders / 4] = this.remainders;
    integers[at + HEADER.rebounds / 4] = this.impacts ? 1 : 0;
    integers[at + HEADER.pass / 4] = 1;
    floats[at + HEADER.tolerance / 4] = this.impacts?.tolerance ?? Infinity;

    const parameters = integers[(context + CONTEXT.parameters) >>> 2] >>> 2;
    const substep = floats[(group + GROUP.substep) >>> 2];
    const lengthUnit = floats[parameters + PARAMETERS.lengthUnit / 4];
    floats[at + HEADER.substep / 4] = substep;
    floats[at + HEADER.perSubstep / 4] = 1 / substep;
    floats[at + HEADER.correctionLimit / 4] = lengthUnit * floats[parameters + PARAMETERS.correctionRate / 4];
    floats[at + HEADER.speedLimit / 4] = lengthUnit * floats[parameters + PARAMETERS.speedLimit / 4];
    floats[at + HEADER.spinLimit / 4] = LARGEST_TURN / floats[parameters + PARAMETERS.step / 4];
    for (let kind = 0; kind < 2; kind++) {
      // A spring's frequency, and then its damping ratio.
      const spring = parameters + (kind === 0 ? PARAMETERS.softness : PARAMETERS.fixedSoftness) / 4;
      const angle = 2 * Math.PI * floats[spring] * substep;
      const damped = angle + 2 * floats[spring + 1];
      floats[at + HEADER.erp / 4 + kind] = angle / damped;
      floats[at + HEADER.softness / 4 + kind] = angle > 0 ? 1 / (1 + 1 / (angle * damped)) : 1;
    }
  }
}
