/** A rigid block in its plane of rocking. Lengths are in m. */
export interface RockingBlock {
  /** Of its centre of mass, above its base. */
  readonly height: number;
  /** From under its centre to the edge that it rocks on when it leans backward, and forward. */
  readonly reach: readonly [number, number];
  /** Its moment of inertia about its centre, over its mass, m². */
  readonly gyration: number;
  /** Mass-proportional, 1/s. */
  readonly damping?: number;
  /** The share of the angular velocity that an impact keeps. By default what the balance of momentum gives. */
  readonly velocityRatio?: number;
}

/** The way a block leans: backward or forward. */
export type Side = -1 | 1;

/** A block on one of its edges. */
export interface Pivot {
  readonly reach: number;
  /** The toppling angle, rad. */
  readonly alpha: number;
  /** From the edge to the centre. */
  readonly radius: number;
  /** About the edge, over the mass, m². */
  readonly inertia: number;
}

export function pivotOf({ height, reach: reaches, gyration }: RockingBlock, side: Side): Pivot {
  const reach = reaches[side < 0 ? 0 : 1];
  const radius = Math.hypot(reach, height);
  return { reach, alpha: Math.atan2(reach, height), radius, inertia: gyration + radius ** 2 };
}

/** Angular momentum about the edge that strikes is kept. A stocky block has none about it, and stops. */
export function velocityRatio(block: RockingBlock, onto: Side): number {
  const { height, reach, gyration } = block;
  const balance = (gyration + height ** 2 - reach[0] * reach[1]) / pivotOf(block, onto).inertia;
  return block.velocityRatio ?? Math.max(0, balance);
}
