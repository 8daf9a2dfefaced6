import * as z from 'zod';
import { byAxis, type Vec3 } from '../../geometry/vector.js';
import { InputError } from '../../model/errors.js';
import { vector } from '../../model/quantities.js';
import { isMapping, type Mapping } from '../key-path.js';
import { checkVertices, damaged, meshMoved, submesh, type FileModel, type FileObject, type Mesh } from './mesh.js';

/** Joints are stored as meshes too, under these keys. They are found again from the blocks. */
const NOT_BLOCKS = /^(edge|edges|interfaces?|contacts?|interactions?|default_\w+|d[nev]a|tree)$/;

const coordinate = z.number().optional();
const pointSchema = z.object({ x: coordinate, y: coordinate, z: coordinate });
const loopSchema = z.array(z.union([z.int(), z.string()])).min(3);
const meshSchema = z.object({ vertex: z.record(z.string(), pointSchema), face: z.record(z.string(), loopSchema) });
const listsSchema = z.object({ vertices: z.array(vector), faces: z.array(loopSchema) });
const rowSchema = z.array(z.number()).length(4);
const transformationSchema = z.object({ data: z.object({ matrix: z.array(rowSchema).length(4) }) });

type Matrix = number[][];

interface Inherited {
  readonly keys: readonly string[];
  readonly name?: string;
  readonly fixed?: boolean;
  readonly matrices: readonly Matrix[];
  /** By an element's key: the transformations of the elements above it, the nearest first. */
  readonly ancestors?: ReadonlyMap<string, readonly Matrix[]>;
}

/** COMPAS has kept its blocks in several places over its versions, so this takes every mesh that is not a joint. */
export function parseCompas(json: unknown, path: string): FileModel {
  const found: (Inherited & { mesh: Mesh })[] = [];
  const supports = new Set<string>();
  let vertexCount = 0;
  let isSolved = false;
  const visit = (value: unknown, outer: Inherited): void => {
    if (typeof value !== 'object' || value === null) return;
    const own = value as Mapping;
    const where = `${path}, ${outer.keys.join('.') || 'at the top'}`;
    const inherited = inherit(own, outer, where);
    const above = own.tree && own.elements ? ancestorsIn(own, where) : undefined;
    const before = found.length;
    const isSupport = own.is_support === true;
    if ((own.vertex && own.face) || (own.vertices && own.faces)) {
      const mesh = meshOf(own, inherited.matrices, where);
      checkVertices((vertexCount += mesh.vertices.length), path);
      found.push({ ...inherited, mesh });
      return;
    }
    for (const [key, inner] of Object.entries(own)) {
      if (typeof inner === 'object' && !NOT_BLOCKS.test(key))
        visit(inner, {
          ...inherited,
          keys: [...outer.keys, key],
          ancestors: above ?? inherited.ancestors,
          matrices: [...(inherited.ancestors?.get(key) ?? []), ...inherited.matrices],
        });
    }
    if (found.length > before) return;
    // The oldest files keep the supports in a graph, and the blocks beside it under the same keys.
    if (isSupport) supports.add(outer.keys.at(-1)!);
    if (own.block || own.geometry || own.shape) throw unreadable(where, 'a block that is no mesh cannot be read');
    if (inherited.matrices.length === outer.matrices.length || outer.keys.includes('elements')) return;
    // A solver leaves each block's displacement on its node of the graph.
    if (!outer.keys.some((key) => /^(node|node_data|results?)$/.test(key)))
      throw unreadable(where, 'a moved group cannot be read');
    isSolved = true;
  };
  visit(json, { keys: [], matrices: [] });
  if (found.length === 0) throw unreadable(path, 'this JSON is neither glTF nor a COMPAS assembly with meshes');
  const objects = found.map(({ keys, name, fixed, mesh }, i): FileObject => {
    const key = keys.findLast((one) => /^\d+$/.test(one)) ?? String(i);
    const isSupport = fixed || supports.has(key);
    return { name: name ?? `block${key}`, meshes: [mesh], isBlock: found.length > 1, fixed: isSupport };
  });
  const warnings = isSolved
    ? ["It holds a solver's displacements, which are left out: the blocks stand as they were built."]
    : [];
  return { format: 'COMPAS JSON', objects, warnings };
}

/** A model lists its elements side by side, and says in a tree which stands in which one's frame. */
function ancestorsIn({ tree, elements }: Mapping, where: string): Map<string, Matrix[]> {
  const dataOf = (value: unknown): Mapping => (isMapping(value) ? (isMapping(value.data) ? value.data : value) : {});
  const ancestors = new Map<string, Matrix[]>();
  const descend = (node: Mapping, above: Matrix[]): void => {
    const key = String(node.element);
    ancestors.set(key, above);
    const own = matricesOf(dataOf(dataOf(elements)[key]), `${where}.elements.${key}`);
    for (const child of Array.isArray(node.children) ? node.children : []) descend(dataOf(child), [...own, ...above]);
  };
  descend(dataOf(dataOf(tree).root), []);
  return ancestors;
}

/** Its transformation, if it has one that moves anything. */
function matricesOf({ transformation }: Mapping, where: string): Matrix[] {
  const matrix = transformation ? parse(transformationSchema, transformation, where).data.matrix : [];
  return matrix.some((row, i) => row.some((entry, j) => entry !== Number(i === j))) ? [matrix] : [];
}

const unreadable = (place: string, cause: string): InputError =>
  new InputError(place, cause, 'Export the model as OBJ.');

function inherit(own: Mapping, outer: Inherited, where: string): Inherited {
  const attributes = isMapping(own.attributes) ? own.attributes : {};
  const name = own.name ?? attributes.name;
  const isInBlock = outer.keys.some((key) => /^\d+$|^[\da-f-]{36}$/.test(key));
  const isOwnName = isInBlock && typeof name === 'string' && !/^(Mesh|Block|)$/.test(name);
  return {
    keys: outer.keys,
    name: isOwnName ? name : outer.name,
    fixed: outer.fixed || own.is_support === true || attributes.is_support === true,
    matrices: [...matricesOf(own, where), ...outer.matrices],
    ancestors: outer.ancestors,
  };
}

function parse<Shape>(schema: z.ZodType<Shape>, value: unknown, where: string): Shape {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw damaged(`${where}.${error.issues[0].path.join('.')}`, error.issues[0].message);
}

function meshOf(own: Mapping, matrices: Inherited['matrices'], where: string): Mesh {
  const { vertices, faces } = own.vertex ? keyedMesh(own, where) : parse(listsSchema, own, where);
  const places = new Map(Object.keys(vertices).map((key, i) => [key, i]));
  const stray = faces.flat().find((key) => !places.has(String(key)));
  if (stray !== undefined) throw damaged(where, `a face names vertex ${stray}, which it lacks`);
  const moved = (point: Vec3, m: Matrix): Vec3 =>
    byAxis((i) => m[i][0] * point[0] + m[i][1] * point[1] + m[i][2] * point[2] + m[i][3]);
  const loops = faces.map((loop) => loop.map((key) => places.get(String(key))!));
  return meshMoved(submesh(Object.values(vertices), loops), (point) => matrices.reduce(moved, point));
}

function keyedMesh(own: Mapping, where: string): { vertices: Record<string, Vec3>; faces: (string | number)[][] } {
  const { vertex, face } = parse(meshSchema, own, where);
  const usual = parse(pointSchema, own.default_vertex_attributes ?? own.dva ?? {}, where);
  const points = Object.entries(vertex).map(([key, point]) => {
    const { x = 0, y = 0, z = 0 } = { ...usual, ...point };
    return [key, [x, y, z]];
  });
  return { vertices: Object.fromEntries(points), faces: Object.values(face) };
}
