import type { DType } from '../../../types/dtype.js';
import type { Common, DTypeOf, Results } from '../../../types/promotion.js';
import { requireReal } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { quotientOf } from '../../core/promotion.js';
import { broadcastPair } from '../../core/shape.js';
import { LOG_SOFTMAX, LOGSUMEXP, SOFTMAX } from '../../primitives/models/softmax.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { broadcasted } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { commonDType, operandView, toOperand } from '../support/operands.js';
import { resultOf, toOut } from '../support/output.js';
import { type ReductionOptions, toReduction } from '../support/reduction.js';
import { type FloatResult, type LaneOptions, lanesOf } from './lanes.js';
import { weightedLogsumexp } from './weighted-logsumexp.js';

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

export interface LogsumexpOptions<O extends DType = DType, B extends ArrayLike = ArrayLike>
  extends ReductionOptions<O> {
  /**
   * A weight for each `exp(x)`, which broadcasts with `x`. A weight of 0 leaves its element out. If
   * the weighted sum is negative, the result is NaN.
   * @default Weights of 1
   */
  b?: B;
}

/** `T` is the dtype without weights. */
type Weighted<X, B, T extends DType> = [B] extends [never]
  ? T
  : Results<Common<NDArray<DTypeOf<X>>, B>>['quotient'];

const LOGSUMEXP_OPTIONS = ['axis', 'keepdims', 'out', 'b'] as const;

/**
 * `log(sum(exp(x)))`, without overflow. Like other reductions, it takes all axes by default.
 * @example nd.logsumexp([[1000, 0], [-Infinity, -Infinity]], 1) // => [1000, -Infinity]
 * nd.logsumexp([1000, 1000], { b: [0.5, 0.5] }) // => 1000
 */
export const logsumexp = op(
  'logsumexp',
  <
    X extends ArrayLike,
    T extends DType = FloatResult<X>,
    B extends ArrayLike = never,
    O extends DType = Weighted<X, B, T>,
  >(
    x: X,
    // With the plain options as a choice of their own, `(c ? sum : logsumexp)(x)` can be called.
    axisOrOptions?: AxisOr<LogsumexpOptions<O, B>> | ReductionOptions<O>,
    options?: AfterAxis<LogsumexpOptions<O, B>> | AfterAxis<ReductionOptions<O>>,
  ): NDArray<NoInfer<O>> => {
    const given = readAxisOptions<LogsumexpOptions>(axisOrOptions, options, LOGSUMEXP_OPTIONS);
    const { out, b = 1 } = given;
    const source = toView(x);
    requireReal(source.dtype);
    if (b === 1) {
      const { axes, keepdims } = toReduction(source.shape, given.axis, given.keepdims);
      return resultOf(out, LOGSUMEXP([source], { axes, keepdims }, toOut(out)));
    }
    const operand = toOperand(b);
    const dtype = quotientOf(commonDType(source, operand));
    requireReal(dtype, 'b');
    const weights = operandView(operand, dtype);
    const terms = broadcasted(source, broadcastPair(source.shape, weights.shape));
    const reduction = toReduction(terms.shape, given.axis, given.keepdims);
    return resultOf(out, weightedLogsumexp([terms, weights], reduction, dtype, toOut(out)));
  },
);
