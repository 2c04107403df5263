// Bundles bundled.mjs into webpack/ and vite/, with the package outside and inside the bundle.
import assert from 'node:assert/strict';
import path from 'node:path';
import { promisify } from 'node:util';
import { build } from 'vite';
import webpack from 'webpack';

for (const place of ['external', 'inside']) {
  for (const extension of ['cjs', 'mjs']) {
    const filename = `${place}.${extension}`;
    const module = extension === 'mjs';
    const stats = await promisify(webpack)({
      mode: 'production',
      target: 'node20',
      entry: './bundled.mjs',
      externals: place === 'external' ? { stridewise: 'node-commonjs stridewise' } : {},
      experiments: { outputModule: module },
      output: { path: path.resolve('webpack'), filename, module },
    });
    assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString());

    await build({
      logLevel: 'warn',
      ssr: { noExternal: place === 'inside' || [] },
      build: {
        ssr: 'bundled.mjs',
        outDir: 'vite',
        emptyOutDir: false,
        rollupOptions: { output: { format: module ? 'es' : 'cjs', entryFileNames: filename } },
      },
    });
  }
}
