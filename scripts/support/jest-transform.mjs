// Compiles tests for jest with esbuild, which checks no types and so needs no cache.
import { transformSync } from 'esbuild';

export default {
  /**
   * @param {string} source
   * @param {string} sourcefile
   */
  process: (source, sourcefile) =>
    transformSync(source, {
      sourcefile,
      loader: 'ts',
      format: 'cjs',
      target: 'node20',
      supported: { 'dynamic-import': false },
      banner: "'use strict';",
      sourcemap: true,
    }),
};
