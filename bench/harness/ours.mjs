/** The stridewise side of a workload. */

import * as nd from 'stridewise';
import { evaluateResult } from './evaluate.mjs';
import { comeToRest, takeSamples } from './turn.mjs';

/** @typedef {import('./inputs.mjs').RawArray} RawArray */

/** @type {(rawInputs: Record<string, RawArray>) => Record<string, nd.NDArray>} */
export function toArrays(rawInputs) {
  /** @type {Record<string, nd.NDArray>} */
  const arrays = {};
  for (const [key, { bytes, dtype, shape }] of Object.entries(rawInputs)) {
    arrays[key] = nd.frombuffer(bytes, { dtype, shape }).copy();
    nd.evaluate(arrays[key]);
  }
  return arrays;
}

/**
 * @param {import('./groups.mjs').Workload} workload
 * @param {Record<string, RawArray>} rawInputs
 * @param {boolean} dropResults
 * @returns {{ results: RawArray[], takeTurn: import('./measure.mjs').TakeTurn, release: () => void }}
 */
export function loadOurs({ name, ours, setup, constants, isView, writes }, rawInputs, dropResults) {
  const arrays = toArrays(rawInputs);
  const inputs = { ...arrays, ...constants };
  const fromSetup = setup?.(inputs);

  /** @type {RawArray[]} */
  const results = [];
  nd.scope(() => {
    const result = ours(inputs, fromSetup);
    for (const x of nd.isNDArray(result) ? [result] : Object.values(Object(result))) {
      const isShared = Object.values(arrays).some((input) => nd.sharesMemory(input, x));
      if (isShared && !isView && !writes) {
        throw new Error(`${name}: our result is a view of an input`);
      }
      // `data` throws unless the result is C-ordered.
      const { buffer, byteOffset, byteLength } = (isShared ? x.copy() : x).data;
      const bytes = new Uint8Array(buffer, byteOffset, byteLength).slice();
      results.push({ shape: x.shape, dtype: x.dtype, bytes });
    }
  });

  /** @type {() => void} */
  const call = () => evaluateResult(ours(inputs, fromSetup));
  /** @type {(count: number) => void} */
  const runDropped = (count) => {
    for (let i = 0; i < count; i++) call();
  };
  /** @type {(count: number) => void} */
  const runScoped = (count) => {
    for (let i = 0; i < count; i++) nd.scope(call);
  };

  return {
    results,
    async takeTurn(turnSeconds, batchSeconds) {
      const samples = takeSamples(dropResults ? runDropped : runScoped, turnSeconds, batchSeconds);
      await comeToRest();
      return samples;
    },
    release() {
      for (const input of Object.values(arrays)) input.dispose();
      nd.trim();
    },
  };
}
