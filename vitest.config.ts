import { defineConfig } from 'vitest/config';

const patience = { testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['src/**/*.test.ts'], exclude: ['**/*.interop.test.ts'], ...patience } },
      { test: { name: 'interop', include: ['src/**/*.interop.test.ts'], fileParallelism: false, ...patience } },
    ],
  },
});
