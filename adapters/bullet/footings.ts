import { thicknessOf } from '../../model/body.js';
import { convexHull } from '../../model/hull.js';
import { trimPolygon } from '../../model/inset.js';
import { inversePose, rotate, transform } from '../../model/rotation.js';
import { GROUND, type Scene, type Shape } from '../../model/scene.js';
import { addScaled, mean } from '../../model/vector.js';

const MOST_POINTS = 4;
/** Their 32 corners hold a round drum to within 0.5 % of its radius. */
const MOST_FOOTINGS = 8;
/** Of the block's thickness. */
const HEIGHT_SHARE = 0.1;

/**
 * Bullet keeps four contact points for a pair of shapes. In a joint with more corners it swaps them in every step,
 * loses their forces, and the block creeps. So one of the two blocks gets footings: low pyramids inside it, each on
 * four of the joint's corners, just within its rim.
 */
export function withFootings(scene: Scene, rim: number): Scene {
  const added = scene.bodies.map((): Shape[] => []);
  for (const { bodies, materials, corners, normal, gap } of scene.joints) {
    if (corners.length <= MOST_POINTS) continue;
    const body = scene.bodies[bodies[1]];
    const toBody = inversePose(body.pose);
    const outline = trimPolygon(corners, normal, rim).map((corner) => addScaled(corner, normal, bodies[0] === GROUND ? 0 : gap / 2));
    const count = Math.min(MOST_FOOTINGS, Math.ceil(outline.length / MOST_POINTS));
    for (let i = 0; i < count; i++) {
      const base = [0, 1, 2, 3].map((k) => transform(toBody, outline[Math.floor(((i + k * count) * outline.length) / (MOST_POINTS * count))]));
      const tip = addScaled(mean(base), rotate(toBody.rotation, normal), HEIGHT_SHARE * thicknessOf(body));
      const footing = convexHull([...base, tip]);
      if (footing) added[bodies[1]].push({ kind: 'hull', solid: footing, material: materials[1] });
    }
  }
  return { ...scene, bodies: scene.bodies.map((body, id) => ({ ...body, shapes: [...body.shapes, ...added[id]] })) };
}
