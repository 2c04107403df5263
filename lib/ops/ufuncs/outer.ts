import type { DType } from '../../../types/dtype.js';
import type { BinaryResult, Rule } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { checkRank, range } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import type { UfuncOptions } from '../elementwise/apply.js';
import { type BinaryOp, binaryOps } from '../elementwise/binary.js';
import type { BinaryRules } from '../elementwise/binary-rules.js';
import type { ToleranceOptions } from '../elementwise/comparison.js';
import type { BinaryOpName } from '../shape/along-dimension.js';
import { toChoice } from '../support/arguments.js';
import { toOperand } from '../support/operands.js';

/**
 * Applies the binary op named `op` to every pair of an element of `a` and one of `b`. The result has
 * the axes of `a` and then those of `b`. A scalar is weak, and the options are the op's own.
 * @example nd.ufunc.outer('subtract', [10, 20], [1, 2, 3]) // => [[9, 8, 7], [19, 18, 17]]
 */
export const outer = op(
  'ufunc.outer',
  <
    N extends BinaryOpName,
    A extends ArrayLike,
    B extends ArrayLike,
    T extends DType = BinaryResult<BinaryRules[N], A, B>,
    O extends DType = T,
  >(
    op: N,
    a: A,
    b: B,
    options?: UfuncOptions<O, T> & (N extends 'isclose' ? ToleranceOptions : unknown),
  ): NDArray<NoInfer<O>> => {
    const apply = binaryOps.get(toChoice(op, 'op', [...binaryOps.keys()])) as BinaryOp<Rule>;
    const [left, right] = [toOperand(a), toOperand(b)];
    const added = right instanceof View ? right.rank : 0;
    const spread = (x: View): View => {
      checkRank(x.rank + added);
      return withNewAxes(
        x,
        range(added).map((axis) => x.rank + axis),
      );
    };
    const first: ArrayLike = left instanceof View ? wrap(spread(left)) : left;
    return apply(first, right instanceof View ? wrap(right) : right, options);
  },
);
