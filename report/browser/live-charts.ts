import { svg, trusted, type Content } from '../html.js';
import { drawLineChart, type Plot } from '../line-chart.js';
import type { RunChart } from '../run-charts.js';
import { valueAt, type Clock } from './clock.js';
import { fill } from './dom.js';

/** On paper, in the chart's own pixels. */
const PRINTED_WIDTH = { wide: 820, narrow: 400 };

/** Charts that are drawn again to fit their figures, carry the clock's cursor, and set the clock when clicked. */
export class LiveCharts {
  private readonly shown = new Map<Element, { chart: RunChart; plot: Plot; width: number; cursor: Element }>();
  private printing = false;

  constructor(private readonly clock: Clock) {
    clock.watch(() => this.moveCursors());
    addEventListener('resize', () => this.redraw());
  }

  add(figure: HTMLElement, chart: RunChart): void {
    this.draw(figure, chart);
    figure.addEventListener('click', (event) => this.clock.seek(this.timeNear(figure, event)));
    this.moveCursors();
  }

  setPrinting(printing: boolean): void {
    this.printing = printing;
    this.redraw();
  }

  private widthFor(figure: Element, { wide }: RunChart): number {
    return this.printing ? PRINTED_WIDTH[wide ? 'wide' : 'narrow'] : Math.max(280, figure.clientWidth);
  }

  private draw(figure: Element, chart: RunChart): void {
    const width = this.widthFor(figure, chart);
    const { picture, plot } = drawLineChart({ ...chart, width, height: width > 600 ? 320 : 240 });
    fill(figure, trusted(picture));
    figure.firstElementChild!.insertAdjacentHTML('beforeend', '<g class="cursor"></g>');
    this.shown.set(figure, { chart, plot, width, cursor: figure.querySelector('.cursor')! });
  }

  private redraw(): void {
    for (const [figure, { chart, width }] of this.shown) {
      if (width !== this.widthFor(figure, chart)) this.draw(figure, chart);
    }
    this.moveCursors();
  }

  private moveCursors(): void {
    for (const [figure, { chart, plot, cursor }] of this.shown) {
      if (figure.isConnected) fill(cursor, cursorOf(chart, plot, this.clock.time));
      else this.shown.delete(figure);
    }
  }

  /** Of the nearest point of a run's curve. Where x is the time, only x counts. */
  private timeNear(figure: Element, { clientX, clientY }: MouseEvent): number {
    const { chart, plot } = this.shown.get(figure)!;
    const click = new DOMPoint(clientX, clientY).matrixTransform(
      figure.querySelector('svg')!.getScreenCTM()!.inverse(),
    );
    let nearest = { distance: Infinity, time: this.clock.time };
    for (const { x, y, times } of chart.series.filter(({ followsClock }) => followsClock)) {
      for (let i = 0; i < x.length; i++) {
        const distance = Math.hypot(plot.x(x[i]) - click.x, times ? plot.y(y[i]) - click.y : 0);
        if (distance < nearest.distance) nearest = { distance, time: (times ?? x)[i] };
      }
    }
    return nearest.time;
  }
}

function cursorOf(chart: RunChart, plot: Plot, time: number): Content {
  const dots = chart.series
    .filter(({ followsClock }) => followsClock)
    .map(({ x, y, times = x, colour }) => ({
      x: plot.x(valueAt(times, x, time)),
      y: plot.y(valueAt(times, y, time)),
      colour,
    }))
    .filter(({ x, y }) => Number.isFinite(x + y));
  return [
    dots.length > 0 &&
      svg`<path d="M${Math.max(...dots.map(({ x }) => x))} ${plot.top}v${plot.height}" stroke="#1c2430" opacity=".5"/>`,
    dots.map(({ x, y, colour }) => svg`<circle cx="${x}" cy="${y}" r="4.5" fill="${colour}" stroke="#fff"/>`),
  ];
}
