import * as z from 'zod';
import { degrees, metresOrZero, name } from './quantities.js';

/** How a tracked block moved. A peak is the largest size in any step, and a residual is the value at the end. */
export interface BlockMeasures {
  /** Of its centre from where it started, m. */
  readonly peakDisplacement: number;
  readonly residualDisplacement: number;
  /** From upright, °. */
  readonly peakTilt: number;
  readonly residualTilt: number;
  /** About the vertical, °. The residual is positive anticlockwise, as seen from above. */
  readonly peakTwist: number;
  readonly residualTwist: number;
  /** Whether it had stopped at the end, so that the residuals are final. */
  readonly atRest: boolean;
}

export type BlockQuantity = Exclude<keyof BlockMeasures, 'atRest'>;
/** `blocks.capital.peakTilt` */
export type BlockMeasureName = `blocks.${string}.${BlockQuantity}`;

export const BLOCK_QUANTITIES: readonly { key: BlockQuantity; label: string; unit: 'm' | '°' }[] = [
  { key: 'peakDisplacement', label: 'Peak displacement', unit: 'm' },
  { key: 'residualDisplacement', label: 'Residual displacement', unit: 'm' },
  { key: 'peakTilt', label: 'Peak tilt', unit: '°' },
  { key: 'residualTilt', label: 'Residual tilt', unit: '°' },
  { key: 'peakTwist', label: 'Peak twist', unit: '°' },
  { key: 'residualTwist', label: 'Residual twist', unit: '°' },
];

export const blockMeasureName = (block: string, key: BlockQuantity): BlockMeasureName => `blocks.${block}.${key}`;

/** Nothing, for the name of any other measure. A block's name may hold dots. */
export function parseBlockMeasure(
  measure: string,
): ({ block: string } & (typeof BLOCK_QUANTITIES)[number]) | undefined {
  const [, block, key] = /^blocks\.(.+)\.(\w+)$/s.exec(measure) ?? [];
  const quantity = BLOCK_QUANTITIES.find((each) => each.key === key);
  return quantity && { block, ...quantity };
}

/** A measure by its name, which may be that of one block's. */
export function measureIn(measures: { readonly blocks?: Record<string, BlockMeasures> }, measure: string): unknown {
  const own = parseBlockMeasure(measure);
  return own ? measures.blocks?.[own.block]?.[own.key] : measures[measure as 'blocks'];
}

export const measuredBlocksSchema = z
  .record(
    name,
    z.strictObject({
      peakDisplacement: metresOrZero.optional(),
      residualDisplacement: metresOrZero.optional(),
      peakTilt: degrees.min(0).optional(),
      residualTilt: degrees.min(0).optional(),
      peakTwist: degrees.min(0).optional(),
      residualTwist: degrees.optional().describe('anticlockwise, as seen from above'),
    }),
  )
  .describe('by the name of a block, which is then tracked');
