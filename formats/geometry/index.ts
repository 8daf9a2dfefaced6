import type { Block } from '../../model/block.js';
import { InputError } from '../../model/errors.js';
import { pathFrom, readBytes } from '../text.js';
import type { GeometryOptions } from './options.js';

export { geometryOptionsSchema, type GeometryOptions } from './options.js';

/** The blocks of a geometry file, whose format is known by its content and whose path starts from `folder`. */
export async function loadGeometry(
  options: GeometryOptions,
  folder: string,
): Promise<{ blocks: Block[]; warnings: string[] }> {
  const path = pathFrom(folder, options.file);
  const [{ parseDrawing }, { assemble }] = await Promise.all([import('./read.js'), import('./assemble.js')]);
  const drawing = await parseDrawing(await readBytes(path), path, options);
  if (!drawing)
    throw new InputError(
      `${path}: it is not OBJ, STL, glTF, COMPAS JSON or a Chrono brick file. Export the model as one of these.`,
    );
  const { blocks, warnings } = assemble(drawing, options, path);
  return { blocks, warnings: warnings.map((warning) => `${path}: ${warning}`) };
}
