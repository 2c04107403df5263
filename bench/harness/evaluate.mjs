/** A deferred result that nothing reads is never computed, so every timed call ends here. */

import * as nd from 'stridewise';

/**
 * @param {unknown} result An array, or a list or record of arrays. Anything else is left alone.
 * @returns {void}
 */
export function evaluateResult(result) {
  if (nd.isNDArray(result)) {
    nd.evaluate(result);
  } else if (typeof result === 'object' && result !== null && !ArrayBuffer.isView(result)) {
    nd.evaluate(...Object.values(result).filter(nd.isNDArray));
  }
}
