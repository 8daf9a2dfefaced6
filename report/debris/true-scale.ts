import { axisTitles, pixel, scaleOf } from '../axis.js';
import { svg, svgDocument, textWidth, type Content, type Html } from '../html.js';

export type Point = readonly [number, number];

export interface TrueScalePlot {
  /** Of the two axes, whose unit is m. */
  readonly labels: readonly [string, string];
  /** What must be in sight. */
  readonly points: readonly Point[];
  readonly width: number;
  readonly description: string;
  /** What stands above it. */
  readonly head: { readonly drawing: Content; readonly height: number };
}

export interface Pen {
  toPixels(point: Point): Point;
  /** A closed outline, as path data. */
  path(corners: readonly Point[]): string;
}

const [LEFT, RIGHT, BELOW] = [56, 14, 42];
/** The plot's height, as shares of its width. */
const [FLATTEST, TALLEST] = [0.3, 1];

/** A drawing in which a metre is as long across as it is up. */
export function trueScalePlot(plot: TrueScalePlot, draw: (pen: Pen) => Content): string {
  const { labels, points, width, head } = plot;
  const ranges = [0, 1].map((axis) =>
    points.reduce(
      ([from, to], point) => [Math.min(from, point[axis]), Math.max(to, point[axis])],
      [Infinity, -Infinity],
    ),
  );
  const spans = ranges.map(([from, to]) => 1.08 * (to - from));
  const across = width - LEFT - RIGHT;
  const up = Math.round(across * Math.min(TALLEST, Math.max(FLATTEST, spans[1] / spans[0] + 0.03)));
  const box = { left: LEFT, top: head.height + 8, width: across, height: up };
  const zoom = Math.min(across / spans[0], up / spans[1]);
  const [x, y] = [across, up].map((pixels, axis) => {
    const [middle, half] = [(ranges[axis][0] + ranges[axis][1]) / 2, pixels / zoom / 2];
    return scaleOf({ label: '', domain: [middle - half, middle + half] }, [], pixels / 60 + 0.5);
  });
  const toPixels: Pen['toPixels'] = (point) => [pixel(across * x.share(point[0])), pixel(up * (1 - y.share(point[1])))];
  const path: Pen['path'] = (corners) => `M${corners.map((corner) => toPixels(corner).join(' ')).join(' ')}z`;
  const ticks = [
    x.ticks.map(
      ({ value, text }) =>
        svg`<g transform="translate(${toPixels([value, 0])[0]},${up})"><path d="M0 0v4" stroke="#586172"/><text y="17" text-anchor="middle">${text}</text></g>`,
    ),
    y.ticks.map(
      ({ value, text }) =>
        svg`<g transform="translate(0,${toPixels([0, value])[1]})"><path d="M0 0h-4" stroke="#586172"/><text x="-7" y="4" text-anchor="end">${text}</text></g>`,
    ),
  ];
  const height = box.top + up + BELOW;
  return svgDocument(width, height, plot.description, [
    head.drawing,
    svg`<svg x="${LEFT}" y="${box.top}" width="${across}" height="${up}">${draw({ toPixels, path })}</svg>`,
    svg`<g transform="translate(${LEFT},${box.top})" font-size="12" fill="#586172"><rect width="${across}" height="${up}" fill="none" stroke="#b9c0cb"/>${ticks}</g>`,
    axisTitles({ label: labels[0], unit: 'm' }, { label: labels[1], unit: 'm' }, box, height),
  ]);
}

/** A text that reads on any ground, centred on a place in pixels. */
export function tag([x, y]: Point, text: string): Html {
  const half = pixel(0.45 * textWidth(text) + 3);
  return svg`<g transform="translate(${x},${y})"><rect x="${-half}" y="-7" width="${2 * half}" height="14" rx="3" fill="#fff" opacity=".85"/><text y="4" font-size="11" text-anchor="middle">${text}</text></g>`;
}
