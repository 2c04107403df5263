import type { DType } from '../../../types/dtype.js';
import { requireReal } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { LOG_SOFTMAX, LOGSUMEXP, SOFTMAX } from '../../primitives/models/softmax.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { op } from '../../runtime/op.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type ReductionOptions, toReduction } from '../support/reduction.js';
import { type FloatResult, type LaneOptions, lanesOf } from './lanes.js';

export type Softmax = <X extends ArrayLike, O extends DType = FloatResult<X>>(
  x: X,
  axisOrOptions?: AxisOr<LaneOptions<O>>,
  options?: AfterAxis<LaneOptions<O>>,
) => NDArray<NoInfer<O>>;

function softmaxOp(name: string, normalize: Apply<{ axes: readonly number[] }>): Softmax {
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<LaneOptions>,
      options?: AfterAxis<LaneOptions>,
    ): NDArray => {
      const { axis, out } = readAxisOptions<LaneOptions>(axisOrOptions, options, ['axis', 'out']);
      const source = toView(x);
      const { axes } = lanesOf(source, axis);
      requireReal(source.dtype);
      return resultOf(out, normalize([source], { axes }, toOut(out)));
    },
  ) as Softmax;
}

/**
 * `exp(x) / sum(exp(x))` along the last axis, without overflow. `-Infinity` masks an element; a
 * lane that is all masked, or that holds NaN or `Infinity`, gives NaN.
 * @example nd.softmax([1000, 1000, -Infinity]) // => [0.5, 0.5, 0]
 */
export const softmax = softmaxOp('softmax', SOFTMAX);

/**
 * `log(softmax(x))` along the last axis, accurate even where the softmax rounds to 0 or 1.
 * @example nd.logSoftmax([0, -1000]) // => [0, -1000]
 */
export const logSoftmax = softmaxOp('logSoftmax', LOG_SOFTMAX);

/**
 * `log(sum(exp(x)))`, without overflow. Like other reductions, it takes all axes by default.
 * @example nd.logsumexp([[1000, 0], [-Infinity, -Infinity]], 1) // => [1000, -Infinity]
 */
export const logsumexp = op(
  'logsumexp',
  <X extends ArrayLike, O extends DType = FloatResult<X>>(
    x: X,
    axisOrOptions?: AxisOr<ReductionOptions<O>>,
    options?: AfterAxis<ReductionOptions<O>>,
  ): NDArray<NoInfer<O>> => {
    const given = readAxisOptions<ReductionOptions>(axisOrOptions, options, [
      'axis',
      'keepdims',
      'out',
    ]);
    const source = toView(x);
    requireReal(source.dtype);
    const { axes, keepdims } = toReduction(source.shape, given.axis, given.keepdims);
    return resultOf(given.out, LOGSUMEXP([source], { axes, keepdims }, toOut(given.out)));
  },
);
