// Fills prebuilds/<platform>-<arch>/ for this host. npm also runs this before `build`, by its name.
// That is harmless: both use one incremental build, so nothing is compiled twice.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { openBlasNotice } from './support/notices.mjs';
import { fromRoot, hostPrebuild, require, root, run } from './support/project.mjs';

run(process.execPath, ['scripts/setup.mjs']);
run(process.execPath, ['scripts/build-native.mjs']);

// prebuildify strips and moves the binary that it finds, so it is given a copy.
const stage = fromRoot('build/prebuild');
for (const folder of [stage, hostPrebuild]) rmSync(folder, { recursive: true, force: true });
mkdirSync(stage);

await promisify(require('prebuildify'))({
  name: 'stridewise',
  cwd: stage,
  out: root,
  cache: stage,
  napi: true,
  strip: true,
  tagLibc: process.platform === 'linux',
  shell: true,
  nodeGyp: `"${process.execPath}" "${fromRoot('scripts/prebuild-stage.mjs')}"`,
});

const notice = openBlasNotice();
if (notice) writeFileSync(path.join(hostPrebuild, 'LICENSE.openblas.txt'), notice);
else if (['pack', 'publish'].includes(process.env.npm_command ?? '')) {
  throw new Error("OpenBLAS's licence was not found. Delete .deps and run `npm run setup`.");
}

if (/^STRIDEWISE_QUICK:BOOL=(1|ON)/m.test(readFileSync(fromRoot('build/CMakeCache.txt'), 'utf8'))) {
  console.warn('This is a quick build, without AVX-512. STRIDEWISE_QUICK=0 gives the full one.');
}
