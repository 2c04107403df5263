import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote, quotientOf, widenHalf } from '../../core/promotion.js';
import { sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { KernelFamily, kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { toAxes } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import type { InexactDType, MeanOf } from './accumulator.js';
import { produceReduced, type ReductionOptions, reduced, toReduction } from './axes.js';
import { mean } from './mean.js';

export interface AverageOptions<O extends DType = DType, W extends ArrayLike = ArrayLike>
  extends ReductionOptions<O> {
  /**
   * The weight of each element: an array with the shape of `x`, or with the sizes of the axes in
   * `axis`.
   * @default Equal weights
   */
  weights?: W;
}

const SUM = kernel('sum');
const CHECK_WEIGHTS = kernel('checkWeights');
const MULTIPLY = new KernelFamily('multiply', 2);
const DIVIDE = new KernelFamily('divide', 2);
const OPTIONS = ['axis', 'weights', 'keepdims', 'out'] as const;

/** The weights with the rank of `source`, to broadcast against it. */
function alignWeights(weights: View, source: View, axis: unknown): View {
  if (sameShape(weights.shape, source.shape)) return weights;
  const hasAxes = axis !== undefined && axis !== null;
  const axes = hasAxes ? toAxes(axis, source.rank) : [];
  if (!hasAxes || !sameShape(weights.shape, source.permute(axes).shape)) {
    const along = hasAxes ? `along axes ${showShape(axes)}` : 'without an axis';
    const shapes = `${showShape(weights.shape)} do not fit shape ${showShape(source.shape)}`;
    fail('ERR_ND_SHAPE', `weights of shape ${shapes} ${along}`);
  }
  const places = source.shape.map((_, index) => axes.indexOf(index));
  return weights.restride(
    places.map((place) => (place < 0 ? 1 : weights.shape[place])),
    places.map((place) => (place < 0 ? 0 : weights.strides[place])),
  );
}

/**
 * The weighted mean, or without `weights` the plain one. Weights that sum to zero are an error.
 * @example nd.average([1, 2, 4], { weights: [2, 1, 1] }) // => 2
 * nd.average([[1, 5], [3, 7]], { axis: 1, weights: [3, 1] }) // => [2, 4]
 */
export const average = op(
  'average',
  <
    X extends ArrayLike,
    W extends ArrayLike = X,
    O extends DType = Promote<MeanOf<DTypeOf<X>>, DTypeOf<W>>,
  >(
    x: X,
    axisOrOptions?: AxisOr<AverageOptions<O, W>>,
    options?: AfterAxis<AverageOptions<O, W>>,
  ): NDArray<NoInfer<O>> => {
    const { axis, weights, keepdims, out } = readAxisOptions<AverageOptions<O, W>>(
      axisOrOptions,
      options,
      OPTIONS,
    );
    if (weights === undefined) return mean<ArrayLike, InexactDType, O>(x, { axis, keepdims, out });
    const source = toView(x);
    const reduction = toReduction(source.shape, axis, keepdims);
    const factors = alignWeights(toView(weights), source, axis);
    const dtype = promote(quotientOf(source.dtype), factors.dtype);
    const wide = widenHalf(dtype);
    return produceReduced(out, reduction, dtype, (target) => {
      const totals = reduced(SUM, factors, toReduction(factors.shape, reduction.axes, true), wide);
      const divisors = allocate(totals.shape, wide);
      emit(CHECK_WEIGHTS, [divisors], [totals]);
      const terms = allocate(source.shape, wide);
      emit(MULTIPLY.get(wide), [terms], [source, factors]);
      emit(DIVIDE.get(wide), [target], [reduced(SUM, terms, reduction, wide), divisors]);
    });
  },
);
