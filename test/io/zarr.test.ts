// Runs the recipe for Zarr in docs/interop.md. It has a process of its own, since zarrita is an ES
// module only.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as nd from 'stridewise';
import { useFolder } from '../support';
import { counting, expectSame } from './support';

const ROOT = join(__dirname, '../..');
const path = useFolder();

test('the recipe copies a .npy file to Zarr and back, a chunk at a time', () => {
  const page = readFileSync(join(ROOT, 'docs/interop.md'), 'utf8');
  const section = page.split(/^## /m).find((text) => text.startsWith('Zarr')) ?? '';
  const recipe = section.match(/(?<=^```js\n).*?(?=^```$)/gms)?.join('\n');
  const x = counting([2500, 3], 'float32');
  nd.saveSync(path('embeddings.npy'), x);
  // Imports are resolved from the checkout, before the program moves to the folder of its files.
  execFileSync(process.execPath, ['--input-type=module'], {
    input: `process.chdir(${JSON.stringify(path())});\n${recipe}`,
    cwd: ROOT,
  });
  expect(readdirSync(path('embeddings.zarr/c')).sort()).toEqual(['0', '1', '2']);
  expectSame(nd.loadSync(path('copy.npy'), { format: 'npy' }), x);
});
