// Counting values into bins. An optional last input has a weight for each value, which is added to
// its bin in place of 1.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { NO_OUT, primitive } from '../support/define.js';
import type { ArrayType } from '../support/primitive.js';
import { flat } from '../support/rows.js';

const BINCOUNT_KERNEL = kernel<{ isStrict: boolean }>('bincount');
const HISTOGRAM_KERNEL = kernel('histogram');
const EDGES_KERNEL = kernel('binEdges');

function binsType(count: number, weights: View | undefined): ArrayType {
  return { shape: [count], dtype: weights === undefined ? dtypes.int64 : dtypes.float64 };
}

/** The kernels read values of any real dtype, but edges and weights only as float64. */
function packed(inputs: readonly View[]): View[] {
  return inputs.map((input, at) => flat(input, at === 0 ? input.dtype : dtypes.float64));
}

/**
 * How often each whole number below `count` occurs. Any other value is skipped, or with `isStrict`
 * throws.
 */
export const BINCOUNT = primitive<{ count: number; isStrict: boolean }>({
  name: 'bincount',
  writesTo: NO_OUT,
  result: (inputs, { count }) => binsType(count, inputs[1]),
  lower: (target, inputs, attributes) =>
    emit(BINCOUNT_KERNEL, [target], packed(inputs), attributes),
});

/** How many values lie between each two of the evenly spaced edges that are the second input. */
export const HISTOGRAM = primitive<undefined>({
  name: 'histogram',
  writesTo: NO_OUT,
  result: ([, edges, weights]) => binsType(edges.size - 1, weights),
  lower: (target, inputs) => emit(HISTOGRAM_KERNEL, [target], packed(inputs)),
});

/**
 * The edges of `count` equal bins between two inputs of one float each. They are computed in the
 * dtype of those, and rounded to `dtype`. Throws unless they are finite and increase.
 */
export const BIN_EDGES = primitive<{ count: number; dtype: DTypeInfo }>({
  name: 'binEdges',
  writesTo: NO_OUT,
  result: (_, { count, dtype }) => ({ shape: [count + 1], dtype }),
  lower: (target, ends) =>
    emit(
      EDGES_KERNEL,
      [target],
      ends.map((end) => end.restride([], [])),
    ),
});
