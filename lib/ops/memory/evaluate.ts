import { fail, running, show } from '../../core/errors.js';
import { isHandle, type NDArray, viewOf } from '../../core/ndarray.js';

/**
 * Computes deferred results now. Values never depend on it: use it to time code, or to choose when
 * the work is done. Inside `compile` or `offload` it leaves the function's own results alone.
 * @example const y = nd.ones(10000).multiply(2).add(1);
 * nd.evaluate(y);
 * y.sum() // => 30000
 */
export function evaluate(...arrays: NDArray[]): void {
  // It makes no arrays, so it does without the scope that `op` would open.
  const outer = running.op;
  running.op = outer ?? 'evaluate';
  try {
    for (let at = 0; at < arrays.length; at++) {
      const x = arrays[at];
      if (!isHandle(x)) fail('ERR_ND_ARGUMENT', `expected an NDArray, got ${show(x)}`);
      viewOf(x).storage.evaluate();
    }
  } finally {
    running.op = outer;
  }
}
