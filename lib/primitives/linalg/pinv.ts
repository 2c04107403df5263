import { DIVIDE } from '../elementwise/common.js';
import { multiplied } from '../products/matmul.js';
import { NO_OUT, primitive } from '../support/define.js';
import { transposed, withNewAxes } from '../support/views.js';
import { sidesOf, withSides } from './matrices.js';

/**
 * The pseudo-inverses of the first input. The others are `S`, `U` and `Vh` of its conjugate, and then
 * `S` with Infinity for each value that is dropped. `truncates` says that those may be more than
 * rounding errors. It is one step because it has a derivative even where `U` and `Vh` have none.
 */
export const PINV = primitive<{ truncates: boolean }>({
  name: 'pinv',
  writesTo: NO_OUT,
  result: ([a]) => ({ shape: withSides(a, ...sidesOf(a).reverse()), dtype: a.dtype }),
  lower(target, [, , u, vh, divisors]) {
    const { dtype } = target;
    const scaled = DIVIDE([vh, withNewAxes(divisors, [divisors.rank])], { dtype });
    multiplied(transposed(scaled), transposed(u), dtype, target);
  },
});
