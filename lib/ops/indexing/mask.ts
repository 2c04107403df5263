// Finding what a mask selects. Its flags are counted first, since they decide the result's size.

import { dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { densify } from '../../primitives/support/copy.js';
import { allocate, emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import { requireEager } from '../../runtime/reading.js';
import { readAt } from '../support/read.js';

const COUNT = kernel('countMask');
const POSITIONS = kernel('maskPositions');
const VALUES = kernel('maskValues');

/** The unit of work that threads share. */
const FLAGS_PER_CHUNK = 2 ** 14;

function compressWith(
  compress: Kernel,
  mask: View,
  values: View | undefined,
  knownCount?: number,
): View {
  if (knownCount === undefined) {
    requireEager("the result's size depends on values", 'use where(), which keeps the shape');
  }
  const flags = densify(mask, dtypes.bool);
  const chunks = Math.max(Math.ceil(mask.size / FLAGS_PER_CHUNK), 1);
  const starts = allocate([chunks + 1], dtypes.int64);
  emit(COUNT, [starts], [flags]);
  const count = knownCount ?? Number(readAt(starts, chunks));
  const result = allocate([count], values?.dtype ?? dtypes.int64);
  emit(compress, [result], values ? [flags, starts, densify(values)] : [flags, starts]);
  return result;
}

/** The places in C order of the non-zero elements. With their count, it can be recorded. */
export function maskPositions(mask: View, knownCount?: number): View {
  return compressWith(POSITIONS, mask, undefined, knownCount);
}

/** The elements of `values` where a mask of the same size is not zero, in C order. */
export function maskValues(mask: View, values: View): View {
  return compressWith(VALUES, mask, values);
}
