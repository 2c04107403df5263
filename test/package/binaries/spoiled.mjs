// Shows that the rules can fail, on a copy of the linux-x64 prebuild that breaks each of them.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import path from 'node:path';
import { work } from '../projects.mjs';
import { judge } from './rules.mjs';

/** A string in the binary, one that is no longer to put in its place, and the fault. */
const CHANGES = [
  ['napi_create_function', 'uv_run', 'imports uv_run, which is not Node-API'],
  ['napi_create_threadsafe_function', 'napi_create_external_buffer', 'which Electron forbids'],
  ['napi_register_module_v1', 'sgemm_', 'exports sgemm_'],
  ['libm.so.6', 'libz.so.1', 'needs libz.so.1, which is not in its folder'],
  ['GLIBC_2.2.5', 'GLIBC_2.29', 'needs glibc 2.29'],
  ['$ORIGIN', '/opt', 'searches /opt'],
];

/** @param {string} prebuilds */
export function checkSpoiled(prebuilds) {
  const addon = path.join(prebuilds, 'linux-x64', 'stridewise.glibc.node');
  let bytes = fs.readFileSync(addon, 'latin1');
  for (const [from, to] of CHANGES) {
    bytes = bytes.replace(`\0${from}\0`, `\0${to.padEnd(from.length, '\0')}\0`);
  }
  // A vpcompressd between registers becomes one to memory.
  bytes = bytes.replace(/\x62\xf2\x7d[\xc9-\xcf]\x8b[\xc0-\xff]/, '\x62\xf2\x7d\x49\x8b\x00');
  const spoiled = path.join(work, 'spoiled', 'linux-arm64', path.basename(addon));
  fs.mkdirSync(path.dirname(spoiled), { recursive: true });
  fs.writeFileSync(spoiled, bytes.padEnd(20e6 + 1, '\0'), 'latin1');

  const found = judge(spoiled).faults.join('\n');
  const others = ['is built for linux-x64', 'no licence text', 'the limit is', '1 compress-stores'];
  for (const fault of [...CHANGES.map((change) => change[2]), ...others]) {
    assert.ok(found.includes(fault), `"${fault}" is not among:\n${found}`);
  }
}
