#!/usr/bin/env node
import { createRequire } from 'node:module';

// The build makes this one file of program.ts and all that it uses. Loading those one by one would be a fifth of a short run.
const { runProgram }: typeof import('./program.js') = createRequire(import.meta.url)('./bundle.cjs');
await runProgram(process.argv.slice(2));
