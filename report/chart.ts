// Charts are written straight as SVG: every run draws some, and loading a charting library takes longer than most runs.
export type { Axis } from './axis.js';
export { heatMap, type HeatMap } from './heat-map.js';
export { lineChart, type Band, type Dash, type LineChart, type Rule, type Series } from './line-chart.js';
