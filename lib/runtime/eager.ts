import type { BufferHandle, Fault } from '../../types/addon.js';
import { addon } from '../core/addon.js';
import { type ErrorCode, fail } from '../core/errors.js';
import { MAX_RANK } from '../core/shape.js';
import type { View } from '../core/view.js';
import { reclaimAfter } from '../memory/pool.js';
import { encodeHeader, encodeOperand } from './encoder.js';

/** Room for the most operands of the highest rank, and for parameters. */
const MAX_WORDS = addon.maxOperands * (4 + 4 * MAX_RANK) + 1024;

// One array serves every call: reading shapes as properties through Node-API is 50 times slower.
const buffer = new ArrayBuffer(MAX_WORDS * Float64Array.BYTES_PER_ELEMENT);
const words = new Float64Array(buffer);
const { run } = addon;

/** Runs one instruction now. */
export function runEagerly(
  code: number,
  outputs: readonly View[],
  inputs: readonly View[],
  params: readonly number[],
): void {
  const count = outputs.length + inputs.length;
  const handles: BufferHandle[] = new Array(count);
  let at = encodeHeader(words, 0, code, outputs.length, inputs.length, params);
  let distinct = 0;
  for (let index = 0; index < count; index++) {
    const isOutput = index < outputs.length;
    const view = isOutput ? outputs[index] : inputs[index - outputs.length];
    const { handle, byteOffset } = isOutput ? view.storage.forWriting() : view.storage.forReading();
    // Small arrays often share a slab, and each buffer passed costs a Node-API call.
    if (distinct === 0 || handles[distinct - 1] !== handle) handles[distinct++] = handle;
    at = encodeOperand(words, at, view, distinct - 1, byteOffset);
  }
  const fault = runWith(handles, distinct);
  if (fault === undefined) return;
  reclaimAfter(fault);
  fail(fault.code as ErrorCode, fault.detail);
}

/** A call with a fixed number of arguments is faster than a spread. */
function runWith(handles: readonly BufferHandle[], count: number): Fault | undefined {
  if (count === 1) return run(buffer, handles[0]);
  if (count === 2) return run(buffer, handles[0], handles[1]);
  if (count === 3) return run(buffer, handles[0], handles[1], handles[2]);
  return run(buffer, ...handles.slice(0, count));
}
