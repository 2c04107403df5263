import type { DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, requireReal } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { CHECK_SCALES } from '../../primitives/models/quantize.js';
import { NEAREST, NEAREST_METRICS } from '../../primitives/search/nearest.js';
import { castTo } from '../../primitives/support/copy.js';
import { broadcasted, reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import type { TopKResult } from '../sorting/top-k.js';
import { readOptions, toChoice, toCount } from '../support/arguments.js';
import { toView } from '../support/convert.js';

export type NearestMetric = (typeof NEAREST_METRICS)[number];

export interface NearestOptions<M extends NearestMetric = NearestMetric> {
  /**
   * `'dot'` finds the largest dot products. The others find the smallest distances, as in SciPy, except
   * that `'hamming'` is the number of bits that differ between rows of packed uint8.
   * @default 'dot'
   */
  metric?: M;
  /**
   * What each row's elements are multiplied by, as for a quantized index: one number, or one for each
   * row. It does not apply to the queries.
   * @default 1
   */
  scale?: ArrayLike;
  /** One bool for each row, which says whether it may be found. @default All rows */
  mask?: ArrayLike;
}

type WidestFloat<A, B> = A extends 'float64' ? A : B extends 'float64' ? B : 'float32';
type ScoreOf<Q, R, M> = M extends 'hamming' ? 'int32' : WidestFloat<DTypeOf<Q>, DTypeOf<R>>;

/** The count of differing bits must fit int32, below the value that marks an empty place. */
const MAX_PACKED_BYTES = 2 ** 28 - 1;

function requireShapes(queries: View, rows: View): void {
  const hasRanks = (queries.rank === 1 || queries.rank === 2) && rows.rank === 2;
  if (hasRanks && queries.shape[queries.rank - 1] === rows.shape[1]) return;
  const shapes = `${showShape(queries.shape)} and ${showShape(rows.shape)}`;
  fail('ERR_ND_SHAPE', `expected queries of [d] or [q, d] and rows of [n, d], got ${shapes}`);
}

function scoreDType(queries: View, rows: View, metric: NearestMetric): DTypeInfo {
  const both = [queries.dtype, rows.dtype];
  const found = `got ${queries.dtype.name} queries and ${rows.dtype.name} rows`;
  if (metric === 'hamming') {
    if (both.some((dtype) => dtype !== dtypes.uint8)) {
      fail('ERR_ND_DTYPE', `'hamming' needs uint8, as packbits() gives, but ${found}`);
    }
    if (rows.shape[1] > MAX_PACKED_BYTES) {
      fail('ERR_ND_TOO_LARGE', `rows of ${rows.shape[1]} bytes have too many bits for int32`);
    }
    return dtypes.int32;
  }
  if (both.some((dtype) => dtype.kind !== 'float' && dtype !== dtypes.int8)) {
    const mend = both.includes(dtypes.uint8) ? "; for packed bits, use metric 'hamming'" : '';
    fail('ERR_ND_DTYPE', `needs floats or int8, but ${found}${mend}`);
  }
  return both.includes(dtypes.float64) ? dtypes.float64 : dtypes.float32;
}

function failPerRow(what: string, given: View, count: number): never {
  return fail('ERR_ND_SHAPE', `${what} has shape ${showShape(given.shape)}, for ${count} rows`);
}

function scalesOf(scale: ArrayLike, count: number, dtype: DTypeInfo): View {
  const given = toView(scale);
  requireReal(given.dtype, 'scale');
  if (given.size === 1 && (given.rank === 0 || count !== 1)) {
    return broadcasted(CHECK_SCALES([reshaped(given, [])], { dtype }), [count]);
  }
  // A column is what a reduction with `keepdims` gives.
  if (given.size !== count || given.shape[0] !== count || given.rank > 2) {
    failPerRow('scale', given, count);
  }
  const list = reshaped(given, [count]);
  return list.dtype === dtypes.float64 ? list : castTo(list, dtypes.float32);
}

function maskOf(mask: ArrayLike, count: number): View {
  const given = toView(mask);
  if (given.dtype !== dtypes.bool && given.size > 0) {
    fail('ERR_ND_DTYPE', `mask must be bool, got ${given.dtype.name}`);
  }
  if (given.rank !== 1 || given.size !== count) failPerRow('mask', given, count);
  return castTo(given, dtypes.bool);
}

/**
 * The `k` rows that best match each query, best first, and their indices. Queries of `[d]` or `[q, d]`
 * and rows of `[n, d]` give results of `[k]` or `[q, k]`. The search is exact, and makes no matrix of
 * scores. Ties go to the lower index, and NaN ranks largest. Where fewer than `k` rows exist or are
 * allowed, the rest have the index -1 and the worst value there is.
 * @example const rows = [[1, 0], [0, 1], [3, 4]];
 * nd.nearest([1, 0], rows, 2).indices // => [2n, 0n]
 * nd.nearest([[0, 0]], rows, 3, { metric: 'euclidean' }).values // => [[1, 1, 5]]
 * nd.nearest([1, 0], rows, 2, { mask: [false, true, false] }).indices // => [1n, -1n]
 * const int8 = nd.array([[2, 0], [0, 8]], { dtype: 'int8' });
 * nd.nearest([1, 1], int8, 1, { scale: [3, 0.5] }).values // => [6]
 * const bits = nd.array([[0b1111], [0b0001]], { dtype: 'uint8' });
 * nd.nearest(bits.get(1), bits, 2, { metric: 'hamming' }).values // => [0, 3]
 */
export const nearest = op(
  'nearest',
  <Q extends ArrayLike, R extends ArrayLike, M extends NearestMetric = 'dot'>(
    queries: Q,
    rows: R,
    k: number | bigint,
    options?: NearestOptions<M>,
  ): TopKResult<ScoreOf<Q, R, NoInfer<M>>> => {
    const given = readOptions(options, ['metric', 'scale', 'mask']);
    const metric = toChoice<NearestMetric>(given.metric, 'metric', NEAREST_METRICS, 'dot');
    const attributes = { k: toCount(k, 'k'), metric };
    const inputs = [toView(queries), toView(rows)];
    requireShapes(inputs[0], inputs[1]);
    const dtype = scoreDType(inputs[0], inputs[1], metric);
    const [count] = inputs[1].shape;
    if (given.scale !== undefined) {
      if (metric === 'hamming') fail('ERR_ND_ARGUMENT', "'hamming' takes no scale");
      inputs.push(scalesOf(given.scale, count, dtype));
    }
    if (given.mask !== undefined) inputs.push(maskOf(given.mask, count));
    const [values, indices] = NEAREST(inputs, { ...attributes, dtype });
    return { values: wrap(values), indices: wrap(indices) };
  },
);
