import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const patience = { testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // Most tests wait on sockets and child processes, so even two cores have room for two files at once.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      { test: { name: 'unit', include: ['src/**/*.test.ts'], exclude: ['**/*.interop.test.ts'], ...patience } },
      { test: { name: 'interop', include: ['src/**/*.interop.test.ts'], fileParallelism: false, ...patience } },
    ],
  },
});
