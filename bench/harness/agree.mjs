/** The check that a peer computed what we did. */

import * as nd from 'stridewise';

/** @typedef {import('./inputs.mjs').RawArray} RawArray */

/** The least that a JavaScript peer is allowed in float32: enough for a plain running sum. */
const FLOAT32_TOLERANCE = 1e-4;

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
 * The check for a JavaScript peer, which may lack our dtype, and may round differently.
 *
 * @param {import('./groups.mjs').Workload} workload
 * @param {RawArray[]} ours
 * @param {RawArray[]} theirs
 * @returns {string | undefined} What is wrong with theirs.
 */
export function findDisagreement({ tolerance = 0, compare }, ours, theirs) {
  /** @type {(results: RawArray[]) => string} */
  const shapes = (results) => results.map(({ shape }) => `[${shape}]`).join(' ');
  if (shapes(ours) !== shapes(theirs)) return `the shape is ${shapes(theirs)}`;
  for (const i of compare ?? ours.keys()) {
    if (Buffer.compare(ours[i].bytes, theirs[i].bytes) === 0) continue;
    const allowed = Math.max(tolerance, ours[i].dtype === 'float32' ? FLOAT32_TOLERANCE : 0);
    const error = relativeError(theirs[i], ours[i]);
    if (!(error <= allowed)) {
      return `off by ${error.toExponential(1)}, where ${allowed.toExponential(0)} is allowed`;
    }
  }
  return undefined;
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
