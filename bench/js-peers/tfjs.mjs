/**
 * TensorFlow.js on its WebAssembly backend, in production mode, with each call in a scope.
 * The backend computes at the call, so nothing has to be read back. It has no threads in Node.
 */

import { version_wasm } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';
import { valuesOf } from './values.mjs';

tf.enableProdMode();
if (!(await tf.setBackend('wasm')) || !(await tf.env().getAsync('WASM_HAS_SIMD_SUPPORT'))) {
  throw new Error('TensorFlow.js did not start its WebAssembly backend with SIMD');
}

/** @type {import('./serve.mjs').Adapter} */
export default {
  version: `TensorFlow.js ${version_wasm}`,
  names: { tf },
  load(evaluate, raw) {
    const inputs = raw.map((input) => {
      const { values, dtype } = valuesOf(input);
      return tf.tensor(values, input.shape, dtype);
    });
    // The scope that `tidy` opens, by hand, since `tidy` refuses an op that is async.
    const engine = tf.engine();
    return {
      async results() {
        engine.startScope();
        const x = await evaluate(...inputs);
        if (inputs.some(({ dataId }) => dataId === x.dataId)) {
          throw new Error('the result is a view');
        }
        const result = { shape: x.shape, dtype: x.dtype, data: x.dataSync() };
        engine.endScope();
        return [result];
      },
      async runBatch(count) {
        for (let i = 0; i < count; i++) {
          engine.startScope();
          const result = evaluate(...inputs);
          if (result instanceof Promise) await result;
          engine.endScope();
        }
      },
      release: () => tf.dispose(inputs),
    };
  },
};
