// Runs beside an installed package. The argument is the folder that the binary must come from.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import whole, * as imported from 'stridewise';

const required = createRequire(import.meta.url)('stridewise');

assert.equal(whole, required);
assert.deepEqual({ ...imported }, { ...required, default: required });
assert.deepEqual(imported.add(required.array([1, 2]), 1).toArray(), [2, 3]);
assert.equal(required.NDArray.name, 'NDArray');

// Getters, or a dictionary, would slow every call on a small array.
setFlagsFromString('--allow-natives-syntax');
assert.ok(new Function('object', 'return %HasFastProperties(object)')(required));
for (const namespace of [required, required.fft, required.linalg, required.random]) {
  const members = Object.values(Object.getOwnPropertyDescriptors(namespace));
  assert.ok(members.every(({ value }) => value !== undefined));
}

const folder = path.toNamespacedPath(path.resolve('node_modules/stridewise', process.argv[2]));
const { sharedObjects } = process.report.getReport();
const ownCode =
  process.argv[2] === 'prebuilds' ? /\.node$|\/(lib|s[wm]-)g?omp\.(so|dylib)/ : /\.node$/;
// Windows reports a path with the prefix that it was loaded by.
const loaded = sharedObjects.filter((file) => ownCode.test(file)).map(path.toNamespacedPath);
assert.ok(loaded.length > 0);
for (const file of loaded) assert.ok(file.startsWith(folder), `${file} is not in ${folder}`);
console.log('passed');
