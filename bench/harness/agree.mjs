/** The check that a peer computed what we did. */

import * as nd from 'stridewise';

/** @typedef {import('./inputs.mjs').RawArray} RawArray */

/**
 * Throws unless the results have the same dtypes, shapes and values.
 *
 * @param {import('./groups.mjs').Workload} workload
 * @param {RawArray[]} ours
 * @param {RawArray[]} theirs
 * @param {string} peer
 * @returns {void}
 */
export function checkAgreement({ name, tolerance = 0, compare }, ours, theirs, peer) {
  /** @type {(results: RawArray[]) => string} */
  const describe = (results) => results.map(({ dtype, shape }) => `${dtype} [${shape}]`).join(', ');
  if (describe(ours) !== describe(theirs)) {
    throw new Error(`${name}: we give ${describe(ours)} and ${peer} gives ${describe(theirs)}`);
  }
  for (const i of compare ?? ours.keys()) {
    const [a, b] = /** @type {[RawArray, RawArray]} */ ([ours[i], theirs[i]]);
    if (Buffer.compare(a.bytes, b.bytes) === 0) continue;
    const error = relativeError(a, b);
    if (!(error <= tolerance)) {
      throw new Error(
        `${name}: differs from ${peer} by ${error}, above the tolerance ${tolerance}`,
      );
    }
  }
}

/**
 * The largest difference over the largest expected magnitude; NaN if either holds one.
 *
 * @param {RawArray} actual
 * @param {RawArray} expected
 * @returns {number}
 */
function relativeError(actual, expected) {
  const a = nd.frombuffer(actual.bytes, { dtype: actual.dtype }).data;
  const b = nd.frombuffer(expected.bytes, { dtype: expected.dtype }).data;
  let difference = 0;
  let scale = Number.MIN_VALUE;
  for (let i = 0; i < b.length; i++) {
    difference = Math.max(difference, Math.abs(Number(a[i]) - Number(b[i])));
    scale = Math.max(scale, Math.abs(Number(b[i])));
  }
  return difference / scale;
}
