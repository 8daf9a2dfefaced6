import { BufferGeometry, Color, DoubleSide, Float32BufferAttribute, Mesh, MeshBasicMaterial } from 'three';
import { VOID_KINDS, voidCutter, type VoidField } from '../debris/void-field.js';
import type { Section } from '../stage/cross-section.js';

const COLOURS = new Map(VOID_KINDS.map(({ kind, colour }) => [kind, new Color(colour).toArray()]));

/** The voids, where a section cuts them. */
export class VoidFaces extends Mesh {
  private readonly cut: ReturnType<typeof voidCutter>;

  constructor(field: VoidField) {
    // A void's cells reach a little into the blocks, whose cut faces must win.
    const behind = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 4 };
    super(new BufferGeometry(), new MeshBasicMaterial({ vertexColors: true, side: DoubleSide, ...behind }));
    this.cut = voidCutter(field);
  }

  show(section: Section | undefined): void {
    this.visible = section !== undefined;
    if (!section) return;
    const axis = section.normal.findIndex(Boolean);
    const points = this.cut(axis, section.offset * section.normal[axis]).flatMap(({ kind, corners }) =>
      [0, 1, 2, 0, 2, 3].map((i) => ({ position: corners[i], color: COLOURS.get(kind)! })),
    );
    this.geometry.dispose();
    this.geometry = new BufferGeometry();
    for (const name of ['position', 'color'] as const) {
      const values = points.flatMap((point) => point[name]);
      this.geometry.setAttribute(name, new Float32BufferAttribute(values, 3));
    }
  }
}
