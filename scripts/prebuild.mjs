// Fills prebuilds/<platform>-<arch>/ for this machine, or for each `--target`. npm also runs this
// before `build`, by its name. Both use one incremental build, so nothing is compiled twice.
import * as fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { fromRoot, require, root, run } from './support/project.mjs';
import { compile, configured, isPacking } from './targets/compile.mjs';
import { licensedParts } from './targets/libraries.mjs';
import { host, targetsFromArguments } from './targets/targets.mjs';
import { toolPrefix } from './targets/toolchains.mjs';

/** @typedef {import('./targets/targets.mjs').Target} Target */

const named = targetsFromArguments();
const isRelease = named.length > 0 || isPacking;

/** @param {Target} target */
function addLicences(target) {
  const addonApi = path.dirname(require.resolve('node-addon-api/package.json'));
  const texts = licensedParts(target)
    .map((part) => [part, path.join(target.deps, 'licences', `${part}.txt`)])
    .concat([['node-addon-api', path.join(addonApi, 'LICENSE.md')]]);
  for (const [part, text = ''] of texts) {
    const shipped = path.join(path.dirname(target.prebuild), `LICENSE.${part}.txt`);
    if (fs.existsSync(text)) fs.copyFileSync(text, shipped);
    else if (isRelease) throw new Error(`${text} is missing: see docs/building.md for releases.`);
  }
}

/** @param {Target} target */
async function prebuild(target) {
  compile(target);
  // prebuildify strips and moves the binary that it finds, so it is given a copy.
  const stage = path.join(target.root, 'build/prebuild');
  fs.rmSync(stage, { recursive: true, force: true });
  fs.mkdirSync(stage);
  fs.rmSync(target.prebuild, { force: true });
  await promisify(require('prebuildify'))({
    name: 'stridewise',
    platform: target.platform,
    arch: target.arch,
    libc: target.libc,
    tagLibc: target.libc !== undefined,
    cwd: stage,
    out: root,
    cache: stage,
    napi: true,
    strip: target.platform === 'linux',
    stripBin: `${toolPrefix(target)}strip`,
    shell: true,
    nodeGyp: `"${process.execPath}" "${fromRoot('scripts/prebuild-stage.mjs')}" ${target.name}`,
  });
  addLicences(target);
  if (/^(1|ON)$/.test(configured(target, 'STRIDEWISE_QUICK') ?? '')) {
    console.warn('This is a quick build, without AVX-512. STRIDEWISE_QUICK=0 gives the full one.');
  }
}

run(process.execPath, ['scripts/setup.mjs', ...process.argv.slice(2)]);
for (const target of named.length > 0 ? named : [host]) await prebuild(target);
