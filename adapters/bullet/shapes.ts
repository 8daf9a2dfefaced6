import { insetSolid } from '../../geometry/inset.js';
import { asBox, box, type Polyhedron } from '../../geometry/polyhedron.js';
import { fromAxes, ORIGIN, type Pose } from '../../geometry/rotation.js';
import { addScaled, byAxis, length, mean, normalize, scale, ZERO, type Vec3 } from '../../geometry/vector.js';
import { GROUND, type BodyId, type Ground, type Scene, type Shape } from '../../model/scene.js';
import { boxStaggers, faceTrimmer, hullStaggers } from '../stagger.js';
import { trianglesOf } from '../triangles.js';
import { makeExact } from './exact-hull.js';
import type { BodyLengths } from './lengths.js';
import type { Ammo } from './module.js';
import type { BulletSettings } from './settings.js';
import type Types from 'ammojs-typed/wasm';

type BulletShape = Types.btCollisionShape;

/** Face clipping needs a wider stagger than the box detector. */
const HULL_STAGGER = 2.6;

/** Turns a scene's shapes into Bullet's. Boxes and hulls collide well only with their own kind, so one kind serves all. */
export class ShapeMaker {
  /** The most that has been taken off the rim of a face, m. */
  trim = 0;
  /** The most that a shape has been grown by, m. */
  skin = 0;
  readonly asBoxes: boolean;
  private readonly staggers: Vec3[];
  private readonly trimFaces: ReturnType<typeof faceTrimmer>;
  private readonly made = new Map<string, BulletShape>();
  private readonly scratch: Types.btVector3;

  constructor(
    private readonly ammo: Ammo,
    private readonly scene: Scene,
    private readonly lengths: BodyLengths,
    private readonly settings: BulletSettings,
  ) {
    const { exactHulls, boxDetector, stagger } = settings.bullet;
    const fitsDetector = (shape: Shape): boolean => shape.kind === 'sphere' || this.boxOf(shape) !== undefined;
    // The box detector ignores the margin, so only hulls can honour one.
    this.asBoxes = boxDetector && !settings.margin && scene.bodies.every(({ shapes }) => shapes.every(fitsDetector));
    this.staggers =
      exactHulls && !this.asBoxes
        ? hullStaggers(scene, stagger).map((count, id) =>
            byAxis(() => count * HULL_STAGGER * stagger * lengths.share(id)),
          )
        : boxStaggers(scene, stagger).map((counts, id) => scale(counts, stagger * lengths.share(id)));
    this.trimFaces = faceTrimmer(scene, stagger);
    this.scratch = new ammo.btVector3();
  }

  /** Valid until the next call. */
  vector(parts: Vec3, factor = this.lengths.scale): Types.btVector3 {
    this.scratch.setValue(parts[0] * factor, parts[1] * factor, parts[2] * factor);
    return this.scratch;
  }

  transform({ position, rotation }: Pose): Types.btTransform {
    return new this.ammo.btTransform(new this.ammo.btQuaternion(...rotation), this.vector(position));
  }

  forGround({ size, material }: Ground): BulletShape {
    return this.convert({ kind: 'box', size, pose: ORIGIN, solid: box(size), material }, GROUND, ZERO, false).shape;
  }

  forBody(id: BodyId): BulletShape {
    const { shapes, motion } = this.scene.bodies[id];
    const parts = shapes.map((shape) => this.convert(shape, id, this.staggers[id], motion === 'free'));
    if (parts.length === 1 && isOrigin(parts[0].pose, shapes[0].solid)) return parts[0].shape;
    const compound = new this.ammo.btCompoundShape();
    for (const { shape, pose } of parts) compound.addChildShape(this.transform(pose), shape);
    return compound;
  }

  private boxOf(shape: Shape): { size: Vec3; pose: Pose } | undefined {
    if (shape.kind === 'box') return shape;
    const found = shape.kind === 'hull' && this.settings.bullet.boxDetector ? asBox(shape.solid) : undefined;
    return (
      found && {
        size: found.size,
        pose: { position: mean(shape.solid.vertices), rotation: fromAxes(found.x, found.z) },
      }
    );
  }

  private convert(shape: Shape, id: BodyId, trim: Vec3, isFree: boolean): { shape: BulletShape; pose: Pose } {
    const { lengthScale, exactHulls } = this.settings.bullet;
    const skin = this.settings.bullet.skin * this.lengths.share(id);
    this.skin = Math.max(this.skin, skin);
    if (shape.kind === 'sphere') {
      return { shape: new this.ammo.btSphereShape((shape.radius + skin) * lengthScale), pose: shape.pose };
    }
    if (shape.kind === 'mesh') return { shape: this.mesh(shape.solid, skin), pose: ORIGIN };
    const cuboid = this.asBoxes || !exactHulls ? this.boxOf(shape) : undefined;
    if (!cuboid) {
      // Face clipping ignores the margin, so it comes off each face's rim, as the rounding of its edges would.
      const faces = exactHulls ? this.trimFaces(id, shape.solid, trim[0], this.settings.margin) : shape.solid;
      if (exactHulls) this.trim = Math.max(this.trim, trim[0]);
      const key = `${shape.solid.vertices.join()} ${trim[0] && faces.vertices.join()} ${skin} ${isFree}`;
      return { shape: this.once(key, () => this.hull(shape.solid, faces, skin, isFree)), pose: ORIGIN };
    }
    const isSquareToBody = Math.abs(cuboid.pose.rotation[3]) > 1 - 1e-12;
    const taken = isSquareToBody ? trim : ZERO;
    this.trim = Math.max(this.trim, ...taken);
    const half = byAxis((axis) => cuboid.size[axis] / 2 - taken[axis] + skin);
    return {
      shape: this.once(half.join(), () => this.withMargin(new this.ammo.btBoxShape(this.vector(half)))),
      pose: cuboid.pose,
    };
  }

  private once(key: string, make: () => BulletShape): BulletShape {
    if (!this.made.has(key)) this.made.set(key, make());
    return this.made.get(key)!;
  }

  private withMargin(shape: BulletShape): BulletShape {
    shape.setMargin(this.settings.margin * this.settings.bullet.lengthScale);
    return shape;
  }

  /** Bullet lays a margin around a hull or a mesh, so the solid inside it is that much smaller. */
  private core(solid: Polyhedron, skin: number): Polyhedron {
    const { margin } = this.settings;
    const core = (margin > 0 && insetSolid(solid, margin)) || solid;
    const outward = (_: Vec3, i: number): Vec3 => {
      const normals = core.faces.filter(({ corners }) => corners.includes(i)).map(({ normal }) => normal);
      return scale(normalize(mean(normals)), 1 / Math.max(0.2, length(mean(normals))));
    };
    return skin
      ? { ...core, vertices: core.vertices.map((vertex, i) => addScaled(vertex, outward(vertex, i), skin)) }
      : core;
  }

  private hull(solid: Polyhedron, faces: Polyhedron, skin: number, isFree: boolean): BulletShape {
    const { bullet } = this.settings;
    const hull = new this.ammo.btConvexHullShape();
    for (const vertex of this.core(solid, skin).vertices) hull.addPoint(this.vector(vertex), false);
    this.withMargin(hull);
    hull.recalcLocalAabb();
    if (!bullet.exactHulls) return hull;
    // A fixed body's edges give false contacts under a chamfer.
    makeExact(this.ammo, hull, faces, {
      ...bullet,
      skin,
      trim: 0,
      edgeContacts: isFree && bullet.edgeContacts,
    });
    return hull;
  }

  private mesh(solid: Polyhedron, skin: number): BulletShape {
    const core = this.core(solid, skin);
    const triangles = new this.ammo.btTriangleMesh();
    const { lengthScale } = this.settings.bullet;
    const vertices = core.vertices.map((vertex) => new this.ammo.btVector3(...scale(vertex, lengthScale)));
    for (const [a, b, c] of trianglesOf(core)) triangles.addTriangle(vertices[a], vertices[b], vertices[c]);
    const mesh = new this.ammo.btGImpactMeshShape(triangles);
    this.withMargin(mesh);
    mesh.updateBound();
    return mesh;
  }
}

function isOrigin({ position, rotation }: Pose, solid: Polyhedron): boolean {
  return length(position) < 1e-9 * length(solid.vertices[0]) && Math.abs(rotation[3]) > 1 - 1e-15;
}
