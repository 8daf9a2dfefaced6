import { outlineOf, type PlanPoint } from '../../geometry/outline.js';
import type { Vec3 } from '../../geometry/vector.js';
import { QUIET } from '../tolerances.js';

/** Rounding moves a load that stays on one line by less than this, as a share of gravity. */
const ON_THE_LINE = 1e-9;

/**
 * The gravities that a structure of dry joints is known to bear. A mix of two sets of contact forces that neither pull nor
 * slip does not either, so it bears all that lie between those that it has borne.
 */
export class BorneLoads {
  /** Around their horizontal parts, as shares of the downward one. */
  private outline: PlanPoint[] = [];
  /** Of the downward parts, m/s². Any size would be borne, but these are the sizes whose forces the run has seen. */
  private least = Infinity;
  private most = 0;

  add([x, y, z]: Vec3): void {
    if (!(z < 0)) return;
    const point: PlanPoint = [x / -z, y / -z];
    if (this.outline.length === 0) this.outline = [point];
    else if (!this.surrounds(...point)) this.outline = outlineOf([...this.outline, point]);
    this.least = Math.min(this.least, -z);
    this.most = Math.max(this.most, -z);
  }

  has(gravity: Vec3): boolean {
    const down = -gravity[2];
    const slack = 1 + QUIET.slack;
    if (!(down * slack >= this.least && down <= this.most * slack)) return false;
    const share = (1 - QUIET.samePeak) / down;
    return this.surrounds(gravity[0] * share, gravity[1] * share);
  }

  /** The outline may be a line, or one point. */
  private surrounds(x: number, y: number): boolean {
    const { outline } = this;
    let isInside = outline.length > 2;
    for (let i = 0; i < outline.length; i++) {
      const from = outline[i];
      const to = outline[(i + 1) % outline.length];
      const alongX = to[0] - from[0];
      const alongY = to[1] - from[1];
      const awayX = x - from[0];
      const awayY = y - from[1];
      const share = Math.max(0, Math.min(1, (awayX * alongX + awayY * alongY) / (alongX ** 2 + alongY ** 2) || 0));
      if ((awayX - share * alongX) ** 2 + (awayY - share * alongY) ** 2 < ON_THE_LINE ** 2) return true;
      isInside &&= alongX * awayY - alongY * awayX > 0;
    }
    return isInside;
  }
}
