// The package's typed entry point does not load in Node, and this bundle of it has no types.
declare module 'quickhull3d/dist/quickhull3d.js' {
  /** The hull's triangles as indices of points, anticlockwise as seen from outside. */
  export default function quickhull(points: number[][]): number[][];
}
