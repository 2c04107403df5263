// Under Node's permission model: imports the package, and tries each way to save and to load. The
// arguments are folders that it may read and write, may only write, and may not touch, and a file
// that it may write.
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const [open, writeOnly, closed, loneFile] = process.argv.slice(2);

async function saveAndLoad(nd) {
  const loaded = [];
  for (const [name, options] of [['x.npz'], ['y.npz', { compress: true }], ['x.safetensors']]) {
    const file = join(open, name);
    await nd.save(file, { x: [1] }, options);
    loaded.push(nd.loadSync(file).x);
    nd.saveSync(file, { x: [2] }, options);
    loaded.push((await nd.load(file)).x);
  }
  await nd.saveCsv(join(open, 'x.csv'), [3], { columns: ['a'] });
  loaded.push((await nd.loadCsv(join(open, 'x.csv'))).values);
  await nd.save(join(open, 'shared.npy'), [4]);
  loaded.push(await nd.load(join(open, 'shared.npy')));
  return loaded.map((x) => x.item());
}

async function saveWithoutReading(nd, file) {
  await Promise.all([nd.save(file, nd.zeros(3e6)), nd.save(file, nd.arange(2e6))]);
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  return nd.save(file, [1], options).catch((error) => error.name);
}

try {
  const nd = createRequire(import.meta.url)('../../../dist/index.js');
  const report = {
    loaded: await saveAndLoad(nd),
    mode: statSync(join(open, 'shared.npy')).mode & 0o777,
    aborted: [
      await saveWithoutReading(nd, join(writeOnly, 'x.npy')),
      await saveWithoutReading(nd, loneFile),
    ],
    closed: await nd.save(join(closed, 'x.npy'), [1]).catch((error) => error.code),
  };
  console.log(JSON.stringify(report));
} catch ({ code, message }) {
  console.log(JSON.stringify({ code, message }));
}
