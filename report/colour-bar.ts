import { pixel, type Box, type Scale } from './axis.js';
import { svg, type Html } from './html.js';

/** Colours side by side from a scale's start to its end, with its ticks beneath them. */
export function colourBar(colours: readonly string[], scale: Scale, { left, top, width, height }: Box): Html {
  const step = width / colours.length;
  const bar = colours.map(
    (fill, i) =>
      svg`<rect x="${pixel(left + i * step)}" y="${top}" width="${pixel(step + 0.6)}" height="${height}" fill="${fill}"/>`,
  );
  const ticks = scale.ticks.map(
    ({ value, text }) =>
      svg`<text x="${pixel(left + width * scale.share(value))}" y="${top + height + 14}">${text}</text>`,
  );
  return svg`${bar}<g font-size="12" fill="#586172" text-anchor="middle">${ticks}</g>`;
}
