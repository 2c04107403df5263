/** The stridewise side of a cell whose call returns a promise. */

import * as nd from 'stridewise';
import { evaluateResult } from '../harness/evaluate.mjs';
import { digest } from './digest.mjs';

const LEAST_CALLS = 2;

/**
 * @param {import('./cells.mjs').Cell} cell
 * @param {Record<string, nd.NDArray>} inputs
 * @param {number} budget Seconds.
 * @returns {Promise<{ seconds: number, results: import('./digest.mjs').Digest[], peak: undefined }>}
 */
export async function timeAwaited({ ours, setup }, inputs, budget) {
  const fromSetup = setup?.(inputs);
  const results = digest(await ours(inputs, fromSetup));
  let seconds = Infinity;
  for (let calls = 0, spent = 0; calls < LEAST_CALLS || spent < budget; calls++) {
    const start = performance.now();
    const result = await ours(inputs, fromSetup);
    evaluateResult(result);
    const taken = (performance.now() - start) / 1000;
    if (nd.isNDArray(result)) result.dispose();
    seconds = Math.min(seconds, taken);
    spent += taken;
  }
  return { seconds, results, peak: undefined };
}
