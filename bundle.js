// The second half of the build, after tsc has filled dist/.
import { build } from 'esbuild';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { jsonSchemas } from './dist/input/json-schemas.js';

const shared = { bundle: true, logLevel: 'warning', metafile: true };

// The scripts that the pages carry inside them: the replay, and the one that every page has.
const replay = await build({
  ...shared,
  entryPoints: { browser: 'report/browser/main.ts', 'every-page': 'report/browser/every-page.ts' },
  minify: true,
  outdir: 'dist/report',
});

// For editors.
mkdirSync('dist/schemas', { recursive: true });
for (const [kind, schema] of Object.entries(await jsonSchemas()))
  writeFileSync(`dist/schemas/${kind}.json`, `${JSON.stringify(schema, null, 2)}\n`);

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
/** Those that every run needs. The others are loaded where they are used. */
const BUNDLED = /^(zod|d3-.*|commander|quickhull3d|json-stringify-pretty-compact|safe-stable-stringify)$/;
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  lineLimit: 120,
  external: Object.keys(dependencies).filter((name) => !BUNDLED.test(name)),
};

// The command. In CommonJS one file can hold it all, and still start each module and package only once that is needed.
const command = await build({
  ...forNode,
  entryPoints: ['dist/cli/program.js'],
  outfile: 'dist/cli/bundle.cjs',
  format: 'cjs',
  define: { 'import.meta.url': 'bundleUrl' },
  banner: { js: `'use strict';\nconst bundleUrl = require('node:url').pathToFileURL(__filename).href;` },
});

// The threads of a pool and of a tilt search, which would otherwise each load some 300 modules.
const workers = await build({
  ...forNode,
  entryPoints: ['dist/execution/worker.js', 'dist/execution/hold-worker.js'],
  outdir: 'dist/execution',
  allowOverwrite: true,
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  format: 'esm',
});

// The licences of the packages that are now inside ours.
const inputs = [replay, command, workers].flatMap(({ metafile }) => Object.keys(metafile.inputs));
const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
const notices = [...folders].map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const licence = readdirSync(folder).find((file) => file.startsWith('LICENSE'));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, 'utf8').trim()}\n`;
});
writeFileSync('dist/bundled-licenses.txt', notices.join(`\n${'-'.repeat(80)}\n\n`));
