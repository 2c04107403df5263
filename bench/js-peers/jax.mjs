/**
 * jax-js on its WebAssembly device, with threads, and every expression under `jit`.
 * Its results are lazy, so each is waited for, without being read back.
 */

import { readFileSync } from 'node:fs';
import { valuesOf } from './values.mjs';
import { WebWorker } from './web-worker.mjs';

Object.assign(globalThis, { Worker: WebWorker });
const jax = await import('@jax-js/jax');
await jax.init('wasm');
jax.defaultDevice('wasm');

/** Below this many bytes of input, `dataSync`, which stays on this thread, beats the workers. */
const FEW_BYTES = 4096;

const manifest = new URL('node_modules/@jax-js/jax/package.json', import.meta.url);

/**
 * @param {any} result An array, a list of them, or the two parts of a complex array.
 * @returns {Promise<import('./serve.mjs').Result[]>}
 */
async function read(result) {
  if (result.imag) {
    const { shape } = result.real;
    const data = await jax.numpy.stack([result.real, result.imag], -1).data();
    return [{ shape, dtype: 'complex64', data }];
  }
  return Promise.all(
    [result].flat().map(async (x) => ({ shape: x.shape, dtype: x.dtype, data: await x.data() })),
  );
}

/** @type {import('./serve.mjs').Adapter} */
export default {
  version: `jax-js ${JSON.parse(readFileSync(manifest, 'utf8')).version}`,
  names: { np: jax.numpy, nn: jax.nn, lax: jax.lax },
  load(evaluate, raw) {
    const inputs = raw.map((input) => {
      const { values, dtype } = valuesOf(input);
      return jax.numpy.array(values, { shape: input.shape, dtype });
    });
    const compiled = jax.jit(evaluate);
    let run = compiled;
    const call = () => run(...inputs.map((x) => x.ref));
    const isSmall = raw.every(({ bytes }) => bytes.length < FEW_BYTES);
    return {
      async results() {
        try {
          return await read(call());
        } catch {
          // `jit` refuses some functions that work without it, such as `solve`.
          run = evaluate;
          return read(call());
        }
      },
      async runBatch(count) {
        for (let i = 0; i < count; i++) {
          for (const x of jax.tree.leaves(call())) {
            if (isSmall) x.dataSync();
            else (await x.blockUntilReady()).dispose();
          }
        }
      },
      release() {
        compiled.dispose();
        for (const x of inputs) x.dispose();
      },
    };
  },
};
