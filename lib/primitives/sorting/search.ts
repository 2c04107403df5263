// Looking values up in a sorted list. The inputs are the list and the values, which are compared in
// their common dtype, and the result has an index for each value.

import { dtypes } from '../../core/dtype.js';
import { promote } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import { NO_OUT, primitive } from '../support/define.js';
import type { Apply } from '../support/primitive.js';
import { flat } from '../support/rows.js';

/** The kernel's parameters are the attributes. */
function search<P>(lookUp: Kernel<P>): Apply<P> {
  return primitive<P>({
    name: lookUp.name,
    writesTo: NO_OUT,
    result: (inputs) => ({ shape: inputs[1].shape, dtype: dtypes.int64 }),
    lower(target, inputs, attributes) {
      const list = inputs[0];
      const values = inputs[1];
      const dtype = promote(list.dtype, values.dtype);
      emit(lookUp, [flat(target)], [flat(list, dtype), flat(values, dtype)], attributes);
    },
  });
}

/** Where each value would go in an ascending list: before its equals, or with `isRight` after. */
export const SEARCHSORTED = search(kernel<{ isRight: boolean }>('searchsorted'));

/**
 * The bin of each value, among edges that increase or decrease. A bin includes its left edge, or
 * with `isRight` its right one. Throws if the edges are not in order.
 */
export const DIGITIZE = search(kernel<{ isRight: boolean }>('digitize'));

/**
 * The bin of each value in a histogram, whose last bin includes both its edges; -1 if there is
 * none. The edges must ascend.
 */
export const FIND_BINS = search(kernel('findBins'));
