// A sort brings equal elements together in groups, which these primitives find and number.

import { dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { NO_OUT, primitive, primitiveOfSeveral } from '../support/define.js';
import { flat, toRows } from '../support/rows.js';

const FIND_KERNEL = kernel<{ equalNan: boolean }>('findRuns');
const LABEL_KERNEL = kernel('labelRuns');

/**
 * Finds the groups of equal neighbours along the first axis. The first result, the bounds, has the
 * index where each group starts and then the size of the axis; its later elements mean nothing. The
 * second is a list of one number, the count of the groups.
 */
export const FIND_RUNS = primitiveOfSeveral<{ equalNan: boolean }>({
  name: 'findRuns',
  results: (inputs) => [
    { shape: [inputs[0].shape[0] + 1], dtype: dtypes.int64 },
    { shape: [1], dtype: dtypes.int64 },
  ],
  lower: (targets, inputs, attributes) =>
    emit(FIND_KERNEL, targets, [toRows(inputs[0], inputs[0].otherAxes([0]))], attributes),
});

/** The group of each element before the sort, from the indices that sort them and the bounds. */
export const LABEL_RUNS = primitive<undefined>({
  name: 'labelRuns',
  writesTo: NO_OUT,
  result: ([{ shape }]) => ({ shape, dtype: dtypes.int64 }),
  lower: (target, [order, bounds]) => emit(LABEL_KERNEL, [target], [flat(order), flat(bounds)]),
});
