import { isAbsolute, join } from 'node:path';
import type { Block } from '../../model/block.js';
import { readText } from '../text.js';
import { parseObj } from './obj.js';
import type { GeometryOptions } from './options.js';
import { shellsOf } from './shells.js';

export { geometryOptionsSchema, type GeometryOptions } from './options.js';

/** The blocks of a geometry file, whose path starts from `folder`. */
export async function loadGeometry(
  options: GeometryOptions,
  folder: string,
): Promise<{ blocks: Block[]; warnings: string[] }> {
  const path = isAbsolute(options.file) ? options.file : join(folder, options.file);
  const { objects, warnings } = parseObj(await readText(path), path, options.by);
  const shells = objects.flatMap(({ meshes }) => meshes.flatMap(shellsOf));
  const blocks = shells.map(({ vertices }, i) => ({
    name: `block${i + 1}`,
    hull: [...vertices],
    material: options.material,
  }));
  return { blocks, warnings };
}
