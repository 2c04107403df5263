// Writes instructions in the format that native/runtime/decoder.h describes.

import type { View } from '../core/view.js';

export const HEADER_WORDS = 4;

export function operandWords(view: View): number {
  return 4 + 2 * view.shape.length;
}

/** Each `encode` function returns the position after what it wrote. */
export function encodeHeader(
  words: Float64Array,
  at: number,
  code: number,
  outputCount: number,
  inputCount: number,
  paramCount: number,
): number {
  words[at] = code;
  words[at + 1] = outputCount;
  words[at + 2] = inputCount;
  words[at + 3] = paramCount;
  return at + HEADER_WORDS;
}

export function encodeOperand(
  words: Float64Array,
  at: number,
  view: View,
  bufferIndex: number,
  byteOffset: number,
): number {
  const { shape, strides } = view;
  words[at] = bufferIndex;
  words[at + 1] = view.dtype.code;
  words[at + 2] = byteOffset + view.offset;
  words[at + 3] = shape.length;
  let next = at + 4;
  for (let axis = 0; axis < shape.length; axis++) {
    words[next++] = shape[axis];
    words[next++] = strides[axis];
  }
  return next;
}
