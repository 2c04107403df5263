import type { DType } from '../../../types/dtype.js';
import type { Common } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { KernelFamily } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import type { OutOptions } from '../support/output.js';
import { applyKernel, commonDType, operandView, toOperand } from './binary.js';

/** @internal */
export const WHERE = new KernelFamily('where', 3);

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
    const inputs = [mask, operandView(left, dtype), operandView(right, dtype)];
    return applyKernel(WHERE.get(dtypes.bool, dtype), inputs, out);
  },
);
