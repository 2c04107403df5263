import { dtypes, isInteger } from '../../core/dtype.js';
import { promote } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { EQUAL, LESS_EQUAL, MULTIPLY } from '../elementwise/common.js';
import { scalarView } from '../support/constants.js';
import { NO_OUT, primitive } from '../support/define.js';
import { flat } from '../support/rows.js';
import { sortedList } from './sort.js';

const REAL_KERNEL = kernel('isinReal');
const COMPLEX_KERNEL = kernel('isinComplex');

const AS_BOOLS = { dtype: dtypes.bool };

/**
 * Whether each element of the first input equals an element of the second, or with `invert` equals
 * none. NaN equals nothing.
 */
export const ISIN = primitive<{ invert: boolean }>({
  name: 'isin',
  writesTo: NO_OUT,
  result: (inputs) => ({ shape: inputs[0].shape, dtype: dtypes.bool }),
  lower(target, [values, members], { invert }) {
    const common = promote(values.dtype, members.dtype);
    // uint64 and a signed dtype promote to float64, which would merge large integers. So they are
    // compared as int64, and a match counts only if it is not negative.
    const isMixed = isInteger(values.dtype) && isInteger(members.dtype) && !isInteger(common);
    const dtype = isMixed ? dtypes.int64 : common;
    const found = flat(target);
    const sought = flat(values, dtype);
    const list = flat(members, dtype);
    if (dtype.kind === 'complex') emit(COMPLEX_KERNEL, [found], [sortedList(list), sought]);
    else emit(REAL_KERNEL, [found], [list, sought]);
    if (isMixed) {
      MULTIPLY([found, LESS_EQUAL([scalarView(0, dtype), sought], { dtype })], AS_BOOLS, found);
    }
    if (invert) EQUAL([found, scalarView(false, dtypes.bool)], AS_BOOLS, found);
  },
});
