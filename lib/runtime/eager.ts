import type { BufferHandle, Fault } from '../../types/addon.js';
import { addon } from '../core/addon.js';
import { type ErrorCode, fail } from '../core/errors.js';
import { MAX_RANK } from '../core/shape.js';
import type { View } from '../core/view.js';
import { reclaimAfter } from '../memory/allocator.js';
import { encodeHeader, encodeOperand, HEADER_WORDS } from './encoder.js';
import type { Kernel } from './kernel.js';
import { prepareWrite } from './prepare-write.js';

/** Room for the most operands of the highest rank, and for parameters. */
const MAX_WORDS = addon.maxOperands * (4 + 4 * MAX_RANK) + 1024;

// One array serves every call: reading shapes as properties through Node-API is 50 times slower.
const buffer = new ArrayBuffer(MAX_WORDS * Float64Array.BYTES_PER_ELEMENT);
const words = new Float64Array(buffer);
const { run } = addon;
const started = { count: 0 };

/** Runs one instruction now. */
export function runEagerly<P>(
  kernel: Kernel<P>,
  outputs: readonly View[],
  inputs: readonly View[],
  parameters?: P,
): void {
  // These come first, since each may move a storage that another operand lies in.
  for (let index = 0; index < outputs.length; index++) prepareWrite(kernel, outputs[index], inputs);
  const turn = ++started.count;
  let at = HEADER_WORDS;
  if (parameters !== undefined) at = kernel.encodeInto(words, at, parameters);
  encodeHeader(words, 0, kernel.code, outputs.length, inputs.length, at - HEADER_WORDS);
  // Small arrays often share a slab, and each buffer passed costs Node-API calls. The first two
  // are kept out of a list, since making and spreading one costs as much again.
  let first: BufferHandle | undefined;
  let second: BufferHandle | undefined;
  let others: BufferHandle[] | undefined;
  for (let index = -outputs.length; index < inputs.length; index++) {
    const view = index < 0 ? outputs[index + outputs.length] : inputs[index];
    const { handle, byteOffset } = view.storage.forReading();
    first ??= handle;
    if (handle !== first) second ??= handle;
    let place = handle === first ? 0 : 1;
    if (handle !== first && handle !== second) {
      others = others === undefined ? [handle] : [...others, handle];
      place = 1 + others.length;
    }
    at = encodeOperand(words, at, view, place, byteOffset);
  }
  // Reaching an operand may have computed a deferred result, in these same words.
  if (started.count !== turn) {
    runEagerly(kernel, outputs, inputs, parameters);
    return;
  }
  const fault = runWith(first as BufferHandle, second, others);
  if (fault === undefined) return;
  reclaimAfter(fault);
  fail(fault.code as ErrorCode, fault.detail);
}

function runWith(
  first: BufferHandle,
  second?: BufferHandle,
  others?: BufferHandle[],
): Fault | undefined {
  if (second === undefined) return run(buffer, first);
  if (others === undefined) return run(buffer, first, second);
  return others.length === 1
    ? run(buffer, first, second, others[0])
    : run(buffer, first, second, ...others);
}
