import { fail, show } from '../../core/errors.js';
import { isNDArray, type NDArray, viewOf } from '../../core/ndarray.js';
import { op } from '../../runtime/op.js';

/**
 * Computes deferred results now. Values never depend on it: use it to time code, or to choose when
 * the work is done. Inside `compile` or `offload` it leaves the function's own results alone.
 * @example const y = nd.ones(10000).multiply(2).add(1);
 * nd.evaluate(y);
 * y.sum() // => 30000
 */
export const evaluate = op(
  'evaluate',
  (...arrays: NDArray[]): void => {
    for (const x of arrays) {
      if (!isNDArray(x)) fail('ERR_ND_ARGUMENT', `expected an NDArray, got ${show(x)}`);
      viewOf(x).storage.evaluate();
    }
  },
  Infinity,
);
