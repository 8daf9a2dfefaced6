import type * as z from 'zod';
import { check } from '../formats/check.js';
import { isMapping, valueAt, withValueAt, type KeyPath, type Mapping } from '../formats/key-path.js';
import { directionWarnings, type Axis } from '../formats/records/directions.js';
import type { Component } from '../formats/records/index.js';
import { within } from '../model/errors.js';
import type { PlaceOf } from './places.js';
import { signalPlaces } from './signal-places.js';
import type { ExperimentSource } from './source.js';

type Load<Options, Value> = (options: Options, folder: string, warn: (text: string) => void) => Promise<Value>;

/** A sweep reads a file once for each set of options, and keeps only the latest few. */
const MOST_CACHED = 16;

/** Replaces each geometry file, record and measured curve by its numbers. `entries` says where each block was listed. */
export async function inlineFiles(
  written: Mapping,
  { folder, cache }: ExperimentSource,
  placeOf: PlaceOf,
): Promise<{ data: Mapping; entries: number[]; warnings: string[] }> {
  const warnings = new Set<string>();

  async function read<Options, Value>(
    path: KeyPath,
    schema: z.ZodType<Options>,
    load: Load<Options, Value>,
  ): Promise<Value> {
    const options = check(schema, valueAt(written, path), (inner) => placeOf([...path, ...inner]));
    const key = JSON.stringify([path[0], options]);
    let file = cache.get(key);
    if (!file) {
      const found: string[] = [];
      const value = await load(options, folder, (text) => found.push(text)).catch((error) => {
        throw within(placeOf(path), error);
      });
      cache.set(key, (file = { value, warnings: found }));
      if (cache.size > MOST_CACHED) cache.delete(cache.keys().next().value!);
    }
    for (const warning of file.warnings) warnings.add(warning);
    return file.value as Value;
  }

  async function blocksOf(block: unknown, entry: number): Promise<unknown[]> {
    if (valueAt(block, ['file']) === undefined) return [block];
    const { geometryOptionsSchema, loadGeometry } = await import('../formats/geometry/index.js');
    const geometry = await read(['blocks', entry], geometryOptionsSchema, loadGeometry);
    for (const warning of geometry.warnings) warnings.add(warning);
    return geometry.blocks;
  }

  const groups: unknown[][] = [];
  if (Array.isArray(written.blocks))
    for (const block of written.blocks) groups.push(await blocksOf(block, groups.length));
  let data = groups.length > 0 ? { ...written, blocks: groups.flat() } : written;

  const ofGround: Partial<Record<Axis, Component>> = {};
  for (const path of signalPlaces(written)) {
    if (valueAt(written, [...path, 'record']) === undefined) continue;
    const { loadComponent, recordOptionsSchema } = await import('../formats/records/index.js');
    const component = await read(path, recordOptionsSchema, loadComponent);
    if (path.length === 2) ofGround[path[1] as Axis] = component;
    data = withValueAt(data, path, { samples: component.samples });
  }
  for (const warning of directionWarnings(ofGround)) warnings.add(warning);

  const path = ['measured', 'history'];
  if (isMapping(valueAt(written, path)) && valueAt(written, [...path, 'times']) === undefined) {
    const { curveOptionsSchema, loadMeasuredCurve } = await import('../formats/measured-curve.js');
    data = withValueAt(data, path, await read(path, curveOptionsSchema, loadMeasuredCurve));
  }
  return { data, entries: groups.flatMap((group, entry) => group.map(() => entry)), warnings: [...warnings] };
}
