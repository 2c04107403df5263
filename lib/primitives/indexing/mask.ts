// Finding what a mask selects. Its flags are counted first, since they decide the result's size.

import { dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { requireEager } from '../../runtime/reading.js';
import { densify } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';

const COUNT_KERNEL = kernel('countMask');
const POSITIONS_KERNEL = kernel('maskPositions');
const VALUES_KERNEL = kernel('maskValues');

/** The unit of work that threads share. */
const FLAGS_PER_CHUNK = 2 ** 14;

/** Cuts a mask into chunks in C order, and counts the flags set before each and then in all. */
const COUNT_MASK = primitive<undefined>({
  name: 'countMask',
  writesTo: NO_OUT,
  result(inputs) {
    const chunks = Math.max(Math.ceil(inputs[0].size / FLAGS_PER_CHUNK), 1);
    return { shape: [chunks + 1], dtype: dtypes.int64 };
  },
  lower: (target, inputs) => emit(COUNT_KERNEL, [target], [densify(inputs[0])]),
});

/**
 * The places in C order of the `count` flags that are set, or the elements there of a third input
 * of the mask's size. The first two inputs are the mask and what `COUNT_MASK` gave for it.
 */
const COMPRESS = primitive<{ count: number }>({
  name: 'compress',
  writesTo: NO_OUT,
  result: (inputs, { count }) => ({
    shape: [count],
    dtype: inputs.length > 2 ? inputs[2].dtype : dtypes.int64,
  }),
  lower(target, inputs) {
    const packed = inputs.map((input) => densify(input));
    emit(inputs.length > 2 ? VALUES_KERNEL : POSITIONS_KERNEL, [target], packed);
  },
});

function lastOf({ storage, offset, size, strides, dtype }: View): number {
  return Number(storage.read(offset + (size - 1) * strides[0] * dtype.itemSize, dtype));
}

function compressBy(mask: View, values: View | undefined, knownCount?: number): View {
  if (knownCount === undefined) {
    requireEager("the result's size depends on values", 'use where(), which keeps the shape');
  }
  // The flags are packed here, or each of the two primitives would do it.
  const flags = densify(mask, dtypes.bool);
  const starts = COUNT_MASK([flags], undefined);
  const count = knownCount ?? lastOf(starts);
  return COMPRESS(values ? [flags, starts, values] : [flags, starts], { count });
}

/** The places in C order of the non-zero elements. With their count, it can be recorded. */
export function maskPositions(mask: View, knownCount?: number): View {
  return compressBy(mask, undefined, knownCount);
}

/** The elements of `values` where a mask of the same size is not zero, in C order. */
export function maskValues(mask: View, values: View): View {
  return compressBy(mask, values);
}
