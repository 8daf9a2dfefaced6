import { ConeGeometry, CylinderGeometry, Group, InstancedMesh, Matrix4, MeshBasicMaterial } from 'three';
import { Quaternion, Vector3 } from 'three';
import type { ContactForce } from '../replay/decode.js';
import { extentOf } from '../stage/framing.js';
import type { Stage } from '../stage/stage.js';

export const ARROW_COLOUR = '#00694c';

/** As shares of the structure's extent: the arrow for its whole weight, and the longest, which an impact would pass. */
const WEIGHT_LENGTH = 0.5;
const LONGEST = 1;
const ALONG = new Vector3(0, 1, 0);

/** Contact forces, seen through the blocks. */
export class Arrows extends Group {
  private readonly shafts: InstancedMesh;
  private readonly heads: InstancedMesh;

  constructor(
    private readonly stage: Stage,
    capacity: number,
  ) {
    super();
    const material = new MeshBasicMaterial({ color: ARROW_COLOUR, depthTest: false });
    this.shafts = new InstancedMesh(new CylinderGeometry(1, 1, 1, 6).translate(0, 0.5, 0), material, capacity);
    this.heads = new InstancedMesh(new ConeGeometry(1, 3, 8).translate(0, 1.5, 0), material, capacity);
    for (const mesh of [this.shafts, this.heads])
      this.add(Object.assign(mesh, { frustumCulled: false, renderOrder: 1 }));
  }

  show(contacts: readonly ContactForce[]): void {
    const extent = extentOf(this.stage);
    const [matrix, turn] = [new Matrix4(), new Quaternion()];
    contacts.forEach(({ point, force }, i) => {
      const [start, direction] = [new Vector3(...point), new Vector3(...force)];
      const length = extent * Math.min(LONGEST, (WEIGHT_LENGTH * direction.length()) / this.stage.weight);
      const head = Math.min(0.012 * extent, length / 7);
      const shaft = length - 3 * head;
      turn.setFromUnitVectors(ALONG, direction.normalize());
      this.shafts.setMatrixAt(i, matrix.compose(start, turn, new Vector3(head / 3, shaft, head / 3)));
      this.heads.setMatrixAt(
        i,
        matrix.compose(start.addScaledVector(direction, shaft), turn, new Vector3().setScalar(head)),
      );
    });
    for (const mesh of [this.shafts, this.heads]) {
      mesh.count = contacts.length;
      mesh.instanceMatrix.needsUpdate = true;
    }
  }
}
