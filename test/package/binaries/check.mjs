// Holds every prebuild, of any platform, to rules.mjs.
//
//     node test/package/binaries/check.mjs [FOLDER]      (prebuilds/ by default)
//
// It runs llvm-readobj-19 and its siblings. LLVM_SUFFIX replaces the "-19".
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { fromRoot } from '../../../scripts/support/project.mjs';
import { judge } from './rules.mjs';

const prebuilds = process.argv[2] ?? fromRoot('prebuilds');
const files = readdirSync(prebuilds, { recursive: true, encoding: 'utf8' });
const addons = files.filter((file) => file.endsWith('.node')).sort();
assert.ok(addons.length > 0, `${prebuilds} holds no addon`);

for (const addon of addons) {
  const { bytes, faults } = judge(path.join(prebuilds, addon));
  console.log(`${faults.length > 0 ? 'FAILED' : 'ok'} ${addon}, ${(bytes / 1e6).toFixed(1)} MB`);
  for (const fault of faults) console.log(`  ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
