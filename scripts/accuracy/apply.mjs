// Serves measure.py. Each line of input names an op and files of raw floats; the answer is written
// to the file that the line names, and then a line says at which SIMD level it was computed.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';

const nd = createRequire(import.meta.url)('../../dist/index.js');

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{ op: string, extra: unknown[], dtype: string, inputs: string[], output: string }} */
  const { op, extra, dtype, inputs, output } = JSON.parse(line);
  nd.scope(() => {
    const arrays = inputs.map((path) => nd.frombuffer(readFileSync(path), { dtype }));
    const apply = op.split('.').reduce((owner, name) => owner[name], nd);
    writeFileSync(output, apply(...arrays, ...extra).data);
  });
  console.log(nd.info().simd);
}
