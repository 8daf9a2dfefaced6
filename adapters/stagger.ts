import { clipByPlane } from '../geometry/polygon.js';
import { cornersOf, neighbouringFaces, place, type Face, type Polyhedron } from '../geometry/polyhedron.js';
import { inversePose, ORIGIN, rotate, transform } from '../geometry/rotation.js';
import { meetGently } from '../geometry/surfaces.js';
import { AXES, byAxis, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../geometry/vector.js';
import { thicknessOf } from '../model/body.js';
import { GROUND, type Body, type BodyId, type Joint, type Scene } from '../model/scene.js';
import { isBearing } from '../model/structures.js';

// Where two touching faces share an edge line, an engine clips them to an outline with extra corners, and keeps the
// wrong four. So neighbours get different whole numbers, and each block's faces are trimmed by its number of staggers.

/** Gives each vertex of a graph the least whole number that none of its neighbours has, in the order given. */
function colour(neighbours: readonly number[][], order: readonly number[]): number[] {
  const colours = neighbours.map(() => -1);
  for (const vertex of order) {
    const taken = new Set(neighbours[vertex].map((other) => colours[other]));
    do colours[vertex]++;
    while (taken.has(colours[vertex]));
  }
  return colours;
}

const blockJoints = ({ joints }: Scene): Joint[] => joints.filter(({ bodies }) => bodies[0] !== GROUND);

function fromTheBottom({ bodies }: Scene): BodyId[] {
  return bodies.map((_, id) => id).sort((a, b) => bodies[a].pose.position[2] - bodies[b].pose.position[2]);
}

/** How many staggers to take off the faces of each hull. */
export function hullStaggers(scene: Scene, stagger: number): number[] {
  const neighbours = scene.bodies.map((): BodyId[] => []);
  for (const joint of blockJoints(scene).filter((joint) => sharedEdges(scene, joint, stagger).length > 0)) {
    const [a, b] = joint.bodies;
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  return colour(neighbours, fromTheBottom(scene));
}

/** Of a block's thickness: how far from a joint's plane its face may lie. */
const IN_JOINT = 0.02;

/**
 * Returns what trims a body's hull, and gives each face corners of its own. Only a bed face loses its whole rim. A
 * head joint's loses the edges that it shares, and any other none, since a trimmed side would hide a low step.
 * A margin comes off every rim.
 */
export function faceTrimmer(
  scene: Scene,
  stagger: number,
): (id: BodyId, solid: Polyhedron, by: number, margin: number) => Polyhedron {
  const jointsOf = scene.bodies.map((): Joint[] => []);
  for (const joint of scene.joints) for (const id of joint.bodies) jointsOf[id]?.push(joint);
  return (id, solid, by, margin) => {
    if (by + margin === 0) return solid;
    const neighbours = neighbouringFaces(solid);
    const body = scene.bodies[id];
    const toBody = inversePose(body?.pose ?? ORIGIN);
    const own = (jointsOf[id] ?? []).map((joint) => ({
      outward: rotate(toBody.rotation, scale(joint.normal, joint.bodies[0] === id ? 1 : -1)),
      point: transform(toBody, joint.corners[0]),
      shared: isBearing(joint)
        ? undefined
        : sharedEdges(scene, joint, stagger).map((side) => rotate(toBody.rotation, side)),
    }));
    const vertices: Vec3[] = [];
    const faces = solid.faces.map((face) => {
      const { normal, offset } = face;
      const joints = own.filter(
        ({ outward, point }) =>
          dot(outward, normal) > 0.999 && Math.abs(dot(normal, point) - offset) < IN_JOINT * thicknessOf(body),
      );
      const whole = cornersOf(solid, face);
      const trimmed = whole.reduce((kept, from, i) => {
        const beyond = normalize(cross(subtract(whole[(i + 1) % whole.length], from), normal));
        const isShared = (side: Vec3): boolean => dot(side, beyond) > 0.99 * length(cross(side, normal));
        const cut = margin + (joints.some(({ shared }) => shared?.some(isShared) ?? true) ? by : 0);
        // Facets stay joined, since a curved solid rolls over them.
        if (cut === 0 || meetGently(face, neighbours.get(face)![i])) return kept;
        return clipByPlane(kept, beyond, dot(beyond, from) - cut);
      }, whole);
      return { ...face, corners: (trimmed.length >= 3 ? trimmed : whole).map((corner) => vertices.push(corner) - 1) };
    });
    return { vertices, faces };
  };
}

/** A body has many joints, and each asks for all its faces. */
const placed = new WeakMap<Body, Face[]>();

function placedFaces(body: Body): Face[] {
  if (!placed.has(body))
    placed.set(
      body,
      body.shapes.flatMap(({ solid }) => place(solid, body.pose).faces),
    );
  return placed.get(body)!;
}

/** The outward directions, in a joint's plane, of the edges at which both of its bodies end. */
function sharedEdges({ bodies }: Scene, { bodies: pair, corners, normal }: Joint, stagger: number): Vec3[] {
  const faces = pair.map((id) => placedFaces(bodies[id]).filter((face) => Math.abs(dot(face.normal, normal)) < 0.999));
  return corners.flatMap((from, i) => {
    const ends = [from, corners[(i + 1) % corners.length]];
    const bounding = faces.map((own) =>
      own.find((face) => ends.every((end) => Math.abs(dot(face.normal, end) - face.offset) < stagger)),
    );
    return bounding[0] && bounding[1] ? [bounding[0].normal] : [];
  });
}

/**
 * How many staggers to take off both ends of each box, along each of its body's axes. A box can only lose whole sides,
 * so it never loses one that bears weight.
 */
export function boxStaggers(scene: Scene, stagger: number): Vec3[] {
  const { bodies } = scene;
  const slot = (id: BodyId, direction: Vec3): number => {
    const alignments = AXES.map((axis) => Math.abs(dot(rotate(bodies[id].pose.rotation, axis), direction)));
    return 3 * id + alignments.indexOf(Math.max(...alignments));
  };
  const bearing = scene.joints.filter(isBearing);
  const loaded = new Set(
    bearing.flatMap(({ bodies: pair, normal }) => pair.filter((id) => id !== GROUND).map((id) => slot(id, normal))),
  );
  const neighbours = Array.from({ length: 3 * bodies.length }, (): number[] => []);
  for (const joint of blockJoints(scene).filter(isBearing)) {
    for (const direction of sharedEdges(scene, joint, stagger)) {
      const [a, b] = joint.bodies.map((id) => slot(id, direction));
      neighbours[a].push(b);
      neighbours[b].push(a);
    }
  }
  // A driven block would cross the gap to a trimmed side and strike it, so the sides that it touches choose first.
  const pushed = blockJoints(scene)
    .filter(({ bodies: pair }) => pair.some((id) => bodies[id].motion === 'driven'))
    .flatMap(({ bodies: pair, normal }) => pair.map((id) => slot(id, normal)));
  const rest = fromTheBottom(scene).flatMap((id) => [3 * id, 3 * id + 1, 3 * id + 2]);
  const colours = colour(neighbours, [...new Set([...pushed, ...rest])]);
  return bodies.map((_, id) => byAxis((axis) => (loaded.has(3 * id + axis) ? 0 : colours[3 * id + axis])));
}
