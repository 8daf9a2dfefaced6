// The second half of the build, after tsc has filled dist/.
import { build } from 'esbuild';
import { readFileSync, rmSync } from 'node:fs';

const shared = { bundle: true, logLevel: 'warning' };

// The replay, which every report carries inside it.
await build({ ...shared, entryPoints: ['report/browser/main.ts'], minify: true, outfile: 'dist/report/browser.js' });

// The command. Loading its 240 modules one by one, 95 of them zod's, would be a third of a short run.
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
rmSync('dist/cli/chunks', { recursive: true, force: true });
await build({
  ...shared,
  entryPoints: ['dist/cli/main.js'],
  outdir: 'dist/cli',
  allowOverwrite: true,
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  format: 'esm',
  platform: 'node',
  external: Object.keys(dependencies).filter((name) => name !== 'zod'),
});
