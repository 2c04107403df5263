// Reductions of the slices that share an id: scatters into an array of the identity.

import type { DType, Scalar, SignedDType, UnsignedDType } from '../../../types/dtype.js';
import type { DTypeOf, Results } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, isInexact } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote, quotientOf, totalOf, widenHalf } from '../../core/promotion.js';
import { limitOf } from '../../core/scalar.js';
import { range, sameShape, sizeOf, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { writtenZerosView } from '../../primitives/creation/zeros.js';
import { DIVIDE } from '../../primitives/elementwise/common.js';
import { NO_AXIS, resolveIndices } from '../../primitives/indexing/indices.js';
import { onAxis } from '../../primitives/indexing/picks.js';
import { type Combine, SCATTER } from '../../primitives/indexing/scatter.js';
import { MAX } from '../../primitives/reductions/extrema.js';
import { scalarView } from '../../primitives/support/constants.js';
import { CAST, castTo, FILL } from '../../primitives/support/copy.js';
import { broadcasted, reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { readOptions, toCount } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { readAt } from '../support/read.js';
import { toIndexArray } from './positions.js';

export interface SegmentOptions<O extends DType = DType> extends OutOptions<O> {
  /** The number of segments. `compile` and `offload` need it. @default The largest id plus 1 */
  numSegments?: number;
}

interface SegmentResults<D extends DType> {
  same: D;
  total: D extends 'bool' | SignedDType ? 'int64' : D extends UnsignedDType ? 'uint64' : D;
  mean: Results<D>['quotient'];
}

export type SegmentOp<R extends keyof SegmentResults<DType>> = <
  X extends ArrayLike,
  O extends DType = SegmentResults<DTypeOf<X>>[R],
>(
  x: X,
  ids: ArrayLike,
  options?: SegmentOptions<O>,
) => NDArray<NoInfer<O>>;

interface Segments {
  /** They are int64, and known to be less than `count`. */
  readonly ids: View;
  readonly count: number;
}

function toSegments(ids: View, numSegments: unknown): Segments {
  if (numSegments !== undefined) {
    const count = sizeOf([toCount(numSegments, 'numSegments')]);
    return { ids: resolveIndices(ids, count, 'nonNegative'), count };
  }
  requireEager('the number of segments depends on the ids', 'pass numSegments');
  if (ids.size === 0) return toSegments(ids, 0);
  const largest = MAX([ids], { axes: range(ids.rank), keepdims: false, dtype: ids.dtype });
  // An id that is negative, NaN or too large is left for the check of all ids to report.
  const found = Math.floor(Math.max(Number(readAt(largest, 0)), 0)) + 1;
  return toSegments(ids, Number.isSafeInteger(found) ? found : 2 ** 53 - 1);
}

function accumulate(
  combine: Combine,
  identity: Scalar,
  values: View,
  { ids, count }: Segments,
  dtype: DTypeInfo,
): View {
  const shape = withEntry(values.shape.slice(ids.rank - 1), 0, count);
  const totals =
    identity === 0
      ? writtenZerosView(shape, dtype)
      : FILL([scalarView(identity, dtype)], { shape, dtype });
  const picks = onAxis(0, { label: NO_AXIS });
  return SCATTER([totals, ids, values], { picks, combine }, totals);
}

/** Elements arrive one by one, so a float32 total would stop growing at 2^24 of them. */
function widest(dtype: DTypeInfo): DTypeInfo {
  return isInexact(dtype) ? promote(dtype, dtypes.float64) : totalOf(dtype);
}

function extreme(combine: Combine, infinity: number): (values: View, segments: Segments) => View {
  return (values, segments) =>
    accumulate(combine, limitOf(values.dtype, infinity), values, segments, widenHalf(values.dtype));
}

function means(values: View, segments: Segments): View {
  const dtype = widest(quotientOf(values.dtype));
  const totals = accumulate('add', 0, values, segments, dtype);
  const ones = broadcasted(scalarView(1, dtypes.float64), segments.ids.shape);
  const sizes = accumulate('add', 0, ones, segments, dtypes.float64);
  const column = reshaped(
    sizes,
    totals.shape.map((size, axis) => (axis === 0 ? size : 1)),
  );
  return DIVIDE([totals, column], { dtype }, totals);
}

function segmentOp<R extends keyof SegmentResults<DType>>(
  name: string,
  dtypeOf: (dtype: DTypeInfo) => DTypeInfo,
  reduce: (values: View, segments: Segments) => View,
): SegmentOp<R> {
  return op<SegmentOp<R>>(name, (x, ids, options) => {
    const { numSegments, out } = readOptions(options, ['numSegments', 'out']);
    const values = toView(x);
    const labels = toIndexArray(ids, 'ids');
    if (labels.rank === 0 || !sameShape(labels.shape, values.shape.slice(0, labels.rank))) {
      const shapes = `${showShape(labels.shape)} do not match the first axes of ${showShape(values.shape)}`;
      fail('ERR_ND_SHAPE', `ids of shape ${shapes}`);
    }
    const result = reduce(values, toSegments(labels, numSegments));
    const dtype = dtypeOf(values.dtype);
    if (out === undefined) return wrap(castTo(result, dtype));
    return resultOf(out, CAST([result], { dtype }, toOut(out)));
  });
}

/**
 * Sums the slices along the first axis that share an id. The ids need not be sorted, and an empty
 * segment gives 0. The dtype is that of `sum`.
 * @example nd.segmentSum([1, 2, 3], [2, 0, 2]) // => [2, 0, 4]
 */
export const segmentSum = segmentOp<'total'>('segmentSum', totalOf, (values, segments) =>
  accumulate('add', 0, values, segments, widest(values.dtype)),
);

/**
 * Like `segmentSum`, for products. An empty segment gives 1.
 * @example nd.segmentProd([2, 3, 4], [1, 0, 1], { numSegments: 3 }) // => [3, 8, 1]
 */
export const segmentProd = segmentOp<'total'>('segmentProd', totalOf, (values, segments) =>
  accumulate('multiply', 1, values, segments, widest(values.dtype)),
);

/**
 * Like `segmentSum`, for means. An empty segment gives NaN.
 * @example nd.segmentMean([1, 2, 4], [0, 1, 1]) // => [1, 3]
 */
export const segmentMean = segmentOp<'mean'>('segmentMean', quotientOf, means);

/**
 * Like `segmentSum`, for minima. An empty segment gives Infinity, or the largest integer.
 * @example nd.segmentMin([5, 2, 4], [0, 1, 0]) // => [4, 2]
 */
export const segmentMin = segmentOp<'same'>(
  'segmentMin',
  (dtype) => dtype,
  extreme('min', Infinity),
);

/**
 * Like `segmentSum`, for maxima. An empty segment gives -Infinity, or the lowest integer.
 * @example nd.segmentMax([5, 2, 4], [0, 1, 0]) // => [5, 2]
 */
export const segmentMax = segmentOp<'same'>(
  'segmentMax',
  (dtype) => dtype,
  extreme('max', -Infinity),
);
