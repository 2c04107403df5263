import type { DType } from '../../../types/dtype.js';
import type { Common } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { choose } from '../../primitives/elementwise/common.js';
import { unravel } from '../../primitives/indexing/indices.js';
import { maskPositions } from '../../primitives/indexing/mask.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView, toViewOfRank } from '../support/convert.js';
import { commonDType, operandView, toOperand } from '../support/operands.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

export type WhereOfThree = <
  A extends ArrayLike,
  B extends ArrayLike,
  O extends DType = Common<A, B>,
>(
  condition: ArrayLike,
  a: A,
  b: B,
  options?: OutOptions<O>,
) => NDArray<NoInfer<O>>;

export interface Where extends WhereOfThree {
  (condition: ArrayLike): NDArray<'int64'>[];
}

function indicesWhere(condition: unknown): NDArray[] {
  const view = toViewOfRank(condition, 1);
  return unravel(maskPositions(view), view.shape).map((indices) => wrap(indices));
}

/**
 * `a` where `condition` is non-zero, and `b` elsewhere. With the condition alone, it is `nonzero`.
 * @example nd.where([true, false], [1, 2], 0) // => [1, 0]
 * nd.where([false, true, true]) // => [[1n, 2n]]
 */
export const where = op(
  'where',
  (
    condition: unknown,
    ...rest: [a?: unknown, b?: unknown, options?: OutOptions]
  ): NDArray | NDArray[] => {
    // An `a` that is undefined by mistake must still throw.
    if (rest.length === 0) return indicesWhere(condition);
    const { out } = readOptions(rest[2], ['out']);
    const mask = toView(condition, dtypes.bool);
    const [left, right] = [toOperand(rest[0]), toOperand(rest[1])];
    const dtype = commonDType(left, right);
    const [ifTrue, ifFalse] = [operandView(left, dtype), operandView(right, dtype)];
    return resultOf(out, choose(mask, ifTrue, ifFalse, dtype, toOut(out)));
  },
  4,
) as Where;
