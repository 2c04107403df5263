// Bundles a program with the settings in docs/electron.md, and runs it.
import * as fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { run } from '../../scripts/support/project.mjs';
import { expectPass, install, work } from './projects.mjs';

const REQUIRE =
  "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);";

/**
 * Runs a bundle away from any node_modules, with the prebuilds copied beside it.
 * @param {string} project
 * @param {string} bundle
 */
function expectPassAlone(project, bundle) {
  const folder = fs.mkdtempSync(path.join(work, 'alone-'));
  const prebuilds = path.join(project, 'node_modules/stridewise/prebuilds');
  fs.cpSync(prebuilds, path.join(folder, 'prebuilds'), { recursive: true });
  fs.copyFileSync(path.join(project, bundle), path.join(folder, path.basename(bundle)));
  // A bundler may have written the project's path into the bundle.
  fs.renameSync(project, `${project}-moved`);
  expectPass(work, [path.join(path.basename(folder), path.basename(bundle))]);
  fs.renameSync(`${project}-moved`, project);
}

/** @param {string} project One with the package installed. */
export function checkEsbuild(project) {
  /** @type {Record<string, import('esbuild').BuildOptions>} */
  const variants = {
    'external.cjs': { format: 'cjs', external: ['stridewise'] },
    'external.mjs': { format: 'esm', external: ['stridewise'] },
    'inside.cjs': { format: 'cjs', minify: true },
    'inside.mjs': { format: 'esm', banner: { js: REQUIRE } },
  };
  for (const [name, options] of Object.entries(variants)) {
    const outfile = path.join('esbuild', name);
    const input = { absWorkingDir: project, entryPoints: ['bundled.mjs'] };
    buildSync({ ...input, bundle: true, platform: 'node', outfile, ...options });
    expectPass(project, [outfile]);
    if (!options.external) expectPassAlone(project, outfile);
  }
}

/** @param {string} tarball */
export function checkWebpackAndVite(tarball) {
  const tools = ['webpack@5.114.2', 'vite@8.4.5'];
  const project = install('bundlers', '--ignore-scripts', tarball, ...tools);
  run(process.execPath, ['webpack-and-vite.mjs'], { cwd: project });
  for (const tool of ['webpack', 'vite']) {
    for (const name of ['external.cjs', 'external.mjs', 'inside.cjs', 'inside.mjs']) {
      expectPass(project, [path.join(tool, name)]);
      if (name.startsWith('inside')) expectPassAlone(project, path.join(tool, name));
    }
  }
}
