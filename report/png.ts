import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

const FONT = 'DejaVu Sans';

const packageFile = (path: string): Promise<Buffer> => readFile(createRequire(import.meta.url).resolve(path));

async function loadRenderer(): Promise<{ resvg: typeof import('@resvg/resvg-wasm'); fontBuffers: Buffer[] }> {
  const [resvg, wasm, ...fontBuffers] = await Promise.all([
    import('@resvg/resvg-wasm'),
    packageFile('@resvg/resvg-wasm/index_bg.wasm'),
    packageFile('dejavu-fonts-ttf/ttf/DejaVuSans.ttf'),
    packageFile('dejavu-fonts-ttf/ttf/DejaVuSans-Bold.ttf'),
  ]);
  await resvg.initWasm(wasm);
  return { resvg, fontBuffers };
}

let renderer: ReturnType<typeof loadRenderer> | undefined;

/** The same picture on any machine, with `zoom` pixels to each of the SVG's own. */
export async function svgToPng(picture: string, zoom = 2): Promise<Uint8Array> {
  const { resvg, fontBuffers } = await (renderer ??= loadRenderer());
  const drawing = new resvg.Resvg(picture, {
    fitTo: { mode: 'zoom', value: zoom },
    font: { fontBuffers, defaultFontFamily: FONT, sansSerifFamily: FONT },
  });
  const image = drawing.render();
  try {
    return image.asPng();
  } finally {
    image.free();
    drawing.free();
  }
}
