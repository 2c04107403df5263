// For `repeat` and `insert`: where each slice of the result comes from. A gather then moves the data.

import { dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';

const SUM_KERNEL = kernel('sumRepeats');
const REPEAT_KERNEL = kernel('repeatPositions');
const INSERT_KERNEL = kernel('insertPositions');

/** The kernels read float64, which holds every valid count and index exactly. */
const packed = (list: View): View[] => [densify(list, dtypes.float64)];

/** The total of a list of counts. Throws if one is negative or not whole. */
export const SUM_REPEATS = primitive<undefined>({
  name: 'sumRepeats',
  writesTo: NO_OUT,
  result: () => ({ shape: [], dtype: dtypes.float64 }),
  lower: (target, [counts]) => emit(SUM_KERNEL, [target], packed(counts)),
});

/** Each position in a list of counts, as often as its count says. `total` is their sum. */
export const REPEAT_POSITIONS = primitive<{ total: number }>({
  name: 'repeatPositions',
  writesTo: NO_OUT,
  result: (_, { total }) => ({ shape: [total], dtype: dtypes.int64 }),
  lower: (target, [counts]) => emit(REPEAT_KERNEL, [target], packed(counts)),
});

/**
 * The order in which to take `size` old slices followed by one new slice for each index in the
 * input, so that each new slice comes before the old one that its index names.
 */
export const INSERT_POSITIONS = primitive<{ size: number }>({
  name: 'insertPositions',
  writesTo: NO_OUT,
  result: ([indices], { size }) => ({ shape: [size + indices.size], dtype: dtypes.int64 }),
  lower: (target, [indices]) => emit(INSERT_KERNEL, [target], packed(indices)),
});
