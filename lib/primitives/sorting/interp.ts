import { dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { NO_OUT, primitive } from '../support/define.js';
import { flat } from '../support/rows.js';

const KERNEL = kernel('interp');

/**
 * The value at each `x` of the straight lines through the points (`xp`, `fp`). The inputs are `x`,
 * `xp`, `fp`, and one value each for before the first point and after the last. `fp` is float64 or
 * complex128. Throws unless `xp` increases.
 */
export const INTERP = primitive<undefined>({
  name: 'interp',
  writesTo: NO_OUT,
  result: ([x, , fp]) => ({ shape: x.shape, dtype: fp.dtype }),
  lower(target, inputs) {
    const lists = inputs.map((input, at) => flat(input, at < 2 ? dtypes.float64 : target.dtype));
    emit(KERNEL, [flat(target)], lists);
  },
});
