import type { DType } from '../../../types/dtype.js';
import type { Common } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { choose } from '../../primitives/elementwise/common.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { commonDType, operandView, toOperand } from '../support/operands.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

/**
 * `a` where `condition` is non-zero, and `b` elsewhere.
 * @example nd.where([true, false], [1, 2], 0) // => [1, 0]
 */
export const where = op(
  'where',
  <A extends ArrayLike, B extends ArrayLike, O extends DType = Common<A, B>>(
    condition: ArrayLike,
    a: A,
    b: B,
    options?: OutOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { out } = readOptions(options, ['out']);
    const mask = toView(condition, dtypes.bool);
    const [left, right] = [toOperand(a), toOperand(b)];
    const dtype = commonDType(left, right);
    const [ifTrue, ifFalse] = [operandView(left, dtype), operandView(right, dtype)];
    return resultOf(out, choose(mask, ifTrue, ifFalse, dtype, toOut(out)));
  },
);
