import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote, Results } from '../../../types/promotion.js';
import { requireReal } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote, quotientOf } from '../../core/promotion.js';
import type { Shape } from '../../core/shape.js';
import { CDIST, METRICS } from '../../primitives/models/cdist.js';
import { op } from '../../runtime/op.js';
import { readOptions, toChoice } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

export type Metric = (typeof METRICS)[number];

export interface CdistOptions<O extends DType = DType> extends OutOptions<O> {
  /**
   * The distance, as in SciPy. `'hamming'` is the fraction of coordinates that differ, and
   * `'jaccard'` compares the sets of those that are not zero. `'cosine'` is NaN for a point whose
   * squared length is zero, or beyond the dtype's range.
   * @default 'euclidean'
   */
  metric?: Metric;
}

function requirePoints(a: Shape, b: Shape): void {
  if (a.length >= 2 && b.length >= 2 && a.at(-1) === b.at(-1)) return;
  const shapes = `${showShape(a)} and ${showShape(b)}`;
  fail('ERR_ND_SHAPE', `expected shapes [..., m, k] and [..., n, k], got ${shapes}`);
}

/**
 * The distance from each row of `a` to each row of `b`: `[..., m, k]` and `[..., n, k]` give
 * `[..., m, n]`, and the leading axes broadcast. Floats keep their dtype.
 * @example nd.cdist([[0, 0]], [[3, 4], [0, 1]]) // => [[5, 1]]
 * nd.cdist([[0, 0]], [[3, 4], [0, 1]], { metric: 'cityblock' }) // => [[7, 1]]
 */
export const cdist = op(
  'cdist',
  <
    A extends ArrayLike,
    B extends ArrayLike,
    O extends DType = Results<Promote<DTypeOf<A>, DTypeOf<B>>>['quotient'],
  >(
    a: A,
    b: B,
    options?: CdistOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { metric, out } = readOptions(options, ['metric', 'out']);
    const chosen = toChoice(metric, 'metric', METRICS, 'euclidean');
    const [left, right] = [toView(a), toView(b)];
    const dtype = quotientOf(promote(left.dtype, right.dtype));
    requireReal(dtype);
    requirePoints(left.shape, right.shape);
    return resultOf(out, CDIST([left, right], { metric: chosen, dtype }, toOut(out)));
  },
);
