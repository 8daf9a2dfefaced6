import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Node 20 has no `using` of its own.
  oxc: { target: 'es2023' },
  test: { include: ['tests/**/*.test.ts'], testTimeout: 300_000, hookTimeout: 300_000, maxWorkers: 2 },
});
