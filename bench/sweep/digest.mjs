/** Results are compared by their shapes and a scattered sample. peer.py takes the same sample. */

import * as nd from 'stridewise';

/** @typedef {{ dtype: string, shape: readonly number[], sample: number[] }} Digest */

const SAMPLE_SIZE = 64;
const SAMPLE_STEP = 2_654_435_761;

/** @type {Record<string, number>} */
const TOLERANCES = {
  bfloat16: 2e-2,
  float16: 4e-3,
  float32: 1e-4,
  complex64: 1e-4,
  float64: 1e-9,
  complex128: 1e-9,
};

/**
 * @param {unknown} result An array, bytes, a scalar, or a list or record of arrays.
 * @returns {Digest[]}
 */
export function digest(result) {
  const isOne = nd.isNDArray(result) || ArrayBuffer.isView(result) || typeof result !== 'object';
  const parts = isOne ? [result] : Object.values(result ?? {});
  return parts.map((part) => {
    const x = nd.asarray(part ?? 0);
    const positions = Array.from(
      { length: Math.min(x.size, SAMPLE_SIZE) },
      (_, i) => x.size - 1 - ((i * SAMPLE_STEP) % x.size),
    );
    const sample = nd.take(x, nd.array(positions, { dtype: 'int64' })).astype('complex128');
    return { dtype: x.dtype, shape: x.shape, sample: [...sample.toTypedArray()] };
  });
}

/**
 * @param {import('./cells.mjs').Cell} cell
 * @param {Digest[]} ours
 * @param {Digest[]} theirs
 * @returns {string | undefined}
 */
export function findDifference({ tolerance, compare }, ours, theirs) {
  for (const i of compare ?? ours.keys()) {
    const [a, b] = [ours[i], theirs[i]];
    if (!a || !b || `${a.shape}` !== `${b.shape}`)
      return `shape [${a?.shape}] against [${b?.shape}]`;
    if (tolerance === Infinity) continue;
    const scale = Math.max(0, ...b.sample.filter(Number.isFinite).map(Math.abs));
    const allowed =
      scale * (tolerance ?? Math.max(TOLERANCES[a.dtype] ?? 0, TOLERANCES[b.dtype] ?? 0));
    const at = a.sample.findIndex(
      (x, j) => !(Object.is(x, b.sample[j]) || Math.abs(x - Number(b.sample[j])) <= allowed),
    );
    if (at >= 0) return `${a.sample[at]} against ${b.sample[at]}`;
  }
  return undefined;
}
