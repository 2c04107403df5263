import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { checkRank, range } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { withNewAxes } from '../../primitives/support/views.js';
import type { UfuncOptions } from '../elementwise/apply.js';
import type { UfuncInfo } from '../elementwise/ufunc.js';
import { toOperand } from '../support/operands.js';

export function outer(
  { apply }: UfuncInfo,
  a: unknown,
  b: unknown,
  options?: UfuncOptions,
): NDArray {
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
}
