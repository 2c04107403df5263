// The short form of an elementwise instruction, which native/runtime/decoder.h describes. On a small
// array it saves the planning that the general form needs, which takes longer than the op.

import { addon } from '../core/addon.js';
import { dtypes } from '../core/dtype.js';
import { packedStrides, type Shape } from '../core/shape.js';
import { View } from '../core/view.js';
import { takeBlock } from '../memory/allocator.js';
import { BufferStorage } from '../memory/storage.js';
import type { ElementwiseKernel } from './kernel.js';

/** An input must fit the addon's buffer even as complex128. Threads could not help so few. */
export const MAX_SHORT_SIZE = addon.maxShortBytes / dtypes.complex128.itemSize - 1;

const SCALAR = -1;
const FIRST_INPUT = 5;
const SECOND_INPUT = 9;
const buffer = new ArrayBuffer(13 * Float64Array.BYTES_PER_ELEMENT);
const words = new Float64Array(buffer);
const { runShort } = addon;

/** Writes an input's strides. False if two are not enough to reach its elements. */
function encodeStrides(at: number, input: View, rank: number, size: number): boolean {
  const { shape, strides } = input;
  if (rank > 2) {
    words[at + 2] = 0;
    words[at + 3] = input.size === 1 ? 0 : 1;
    return input.size === 1 || (input.size === size && input.isDense());
  }
  const last = shape.length - 1;
  words[at + 2] = last > 0 && shape[0] !== 1 ? strides[0] : 0;
  words[at + 3] = last >= 0 && shape[last] !== 1 ? strides[last] : 0;
  return true;
}

/**
 * The packed result, or nothing where the short form does not serve. `scalar` stands for an input
 * that is left out. The inputs have the kernel's dtype, and broadcast to `shape`. The caller holds
 * the storage's reference.
 */
export function runShortCall(
  kernel: ElementwiseKernel,
  shape: Shape,
  size: number,
  a: View | undefined,
  b: View | undefined,
  scalar: number,
): View | undefined {
  if (size === 0) return undefined;
  const rank = shape.length;
  if (a !== undefined && !encodeStrides(FIRST_INPUT, a, rank, size)) return undefined;
  if (b !== undefined && !encodeStrides(SECOND_INPUT, b, rank, size)) return undefined;
  const first = ((a ?? b) as View).storage.forReading();
  const second = a === undefined || b === undefined ? first : b.storage.forReading();
  const byteLength = size * kernel.output.itemSize;
  const block = takeBlock(byteLength);
  // Small arrays often share a slab, and each buffer passed costs Node-API calls.
  const { handle } = block;
  const firstIndex = first.handle === handle ? 0 : 1;
  const secondIndex = second.handle === first.handle ? firstIndex : 2;
  words[0] = kernel.code;
  words[1] = rank === 2 ? shape[0] : 1;
  words[2] = rank === 2 ? shape[1] : size;
  words[3] = 0;
  words[4] = block.byteOffset;
  words[FIRST_INPUT] = a === undefined ? SCALAR : firstIndex;
  words[FIRST_INPUT + 1] = a === undefined ? scalar : first.byteOffset + a.offset;
  words[SECOND_INPUT] = b === undefined ? SCALAR : secondIndex;
  words[SECOND_INPUT + 1] = b === undefined ? scalar : second.byteOffset + b.offset;
  let fault: unknown;
  if (secondIndex === 0) fault = runShort(buffer, handle);
  else if (secondIndex === 1) fault = runShort(buffer, handle, first.handle);
  else fault = runShort(buffer, handle, first.handle, second.handle);
  // The general path finds out why.
  if (fault !== undefined) return undefined;
  const storage = new BufferStorage(block, byteLength, true);
  const strides = packedStrides(shape);
  return new View(storage, kernel.output, shape, strides, 0, true, size);
}
