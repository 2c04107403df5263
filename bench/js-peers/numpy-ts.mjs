/**
 * numpy-ts is fast while its arrays fit its WebAssembly heap. So the heap is enlarged, and every
 * result is disposed, as is each temporary that an expression marks with `tmp`.
 */

import * as np from 'numpy-ts';

np.configureWasm({ maxMemory: 2 ** 30 });

/** @type {any[]} */
const temporaries = [];

/** @type {(x: any) => any} */
const tmp = (x) => {
  temporaries.push(x);
  return x;
};

/** @type {(result: any) => void} */
const dispose = (result) => {
  if (Array.isArray(result)) for (const x of result) x.dispose();
  else if (typeof result !== 'number') result.dispose();
  while (temporaries.length > 0) temporaries.pop().dispose();
};

/** @type {(x: any) => import('./serve.mjs').Result} */
const read = (x) => {
  if (typeof x === 'number') return { shape: [], dtype: 'float64', data: Float64Array.of(x) };
  if (!x.flags.OWNDATA || !x.flags.C_CONTIGUOUS) throw new Error('the result is a view');
  return { shape: x.shape, dtype: x.dtype, data: x.data.slice() };
};

/** @type {import('./serve.mjs').Adapter} */
export default {
  version: `numpy-ts ${np.__version__}`,
  names: { np, tmp },
  load(evaluate, raw) {
    const inputs = raw.map(({ shape, dtype, bytes }) => {
      const x = np.zeros(shape, dtype);
      new Uint8Array(x.data.buffer, x.data.byteOffset, x.data.byteLength).set(bytes);
      return x;
    });
    return {
      async results() {
        const result = evaluate(...inputs);
        const results = [result].flat().map(read);
        dispose(result);
        return results;
      },
      runBatch(count) {
        for (let i = 0; i < count; i++) dispose(evaluate(...inputs));
      },
      release: () => dispose(inputs),
    };
  },
};
