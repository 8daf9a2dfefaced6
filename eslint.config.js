import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const BASE = ['geometry', 'model'];
const CORE = [...BASE, 'data', 'adapters', 'scenarios', 'formats', 'theory', 'simulation'];
const RUNS = [...CORE, 'input', 'execution'];
const STUDIES = [...RUNS, 'validation', 'analyses', 'calibration'];

/** Data flows one way: each folder names the folders, or the single files, that it may import. */
const MAY_IMPORT = {
  geometry: [],
  model: ['geometry'],
  data: [],
  wasm: [],
  adapters: [...BASE, 'wasm'],
  scenarios: [...BASE, 'data'],
  formats: BASE,
  theory: BASE,
  simulation: [...BASE, 'wasm', 'adapters/engine.js'],
  input: CORE,
  execution: [...CORE, 'input'],
  validation: RUNS,
  analyses: [...RUNS, 'validation'],
  calibration: [...RUNS, 'validation'],
  report: STUDIES.filter((folder) => folder !== 'execution'),
  papers: [...STUDIES, 'report'],
  chrono: [...RUNS, 'report'],
  api: [...STUDIES, 'report', 'papers', 'chrono'],
  cli: ['model', 'formats', 'api'],
};

const ERROR_IN_PARTS = {
  selector: "NewExpression[callee.name='InputError'][arguments.length<3]",
  message: 'Give the place, the cause and the remedy apart.',
};

function importRule([folder, allowed]) {
  const others = Object.keys(MAY_IMPORT).filter((other) => other !== folder && !allowed.includes(other));
  const exceptions = allowed.filter((path) => path.includes('/')).map((path) => `(?!${path}$)`);
  const regex = `^(\\.\\./)+${exceptions.join('')}(${[...others, 'bench', 'tests'].join('|')})/`;
  const message = `${folder}/ may import only: ${allowed.join(', ') || 'itself'}.`;
  const dynamicImport = `ImportExpression[source.value=/${regex.replaceAll('/', '\\u002F')}/]`;
  return {
    files: [`${folder}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
      'no-restricted-syntax': ['error', { selector: dynamicImport, message }, ERROR_IN_PARTS],
    },
  };
}

export default defineConfig(
  { ignores: ['dist', 'out', 'output'] },
  { files: ['**/*.{js,mjs,ts}'], extends: [js.configs.recommended, tseslint.configs.recommended] },
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: { process: 'readonly', console: 'readonly' } } },
  {
    files: ['**/*.ts'],
    ignores: ['tests/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['**/*.ts'], rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  Object.entries(MAY_IMPORT)
    .map(importRule)
    .map((config) => ({ ...config, files: config.files.map((glob) => `${glob}/*.ts`) })),
);
