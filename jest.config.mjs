/** @type {import('jest').Config} */
export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: { '\\.(ts|mjs)$': '<rootDir>/scripts/support/jest-transform.mjs' },
  moduleNameMapper: {
    '^stridewise$': '<rootDir>/dist/index.js',
    // TypeScript sources import each other with .js endings.
    '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1.ts'],
  },
  testTimeout: 60_000,
};
