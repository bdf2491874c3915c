import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    globalSetup: ['test/support/scratch-setup.ts'],
    projects: [
      // Needs only Node.
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/{shared,system}/**'] } },
      // Needs the public models and data sets in ../shared.
      { extends: true, test: { name: 'shared', include: ['test/shared/**/*.test.ts'], testTimeout: 600_000 } },
      // Needs other programs: Python peers, a browser, nginx, PostgreSQL, buildah.
      {
        extends: true,
        test: {
          name: 'system',
          include: ['test/system/**/*.test.ts'],
          testTimeout: 900_000,
          hookTimeout: 900_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
