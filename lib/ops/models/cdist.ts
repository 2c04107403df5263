import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote, Results } from '../../../types/promotion.js';
import { isInteger } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promote, quotientOf, workingFloat } from '../../core/promotion.js';
import { broadcastPair, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { densify } from '../../primitives/support/copy.js';
import { writeRows } from '../../primitives/support/rows.js';
import { reshaped } from '../../primitives/support/views.js';
import { emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { subtract } from '../elementwise/arithmetic.js';
import { dotsOf } from '../products/dot.js';
import { multiplyInto, transposed } from '../products/matmul.js';
import { mean } from '../reductions/mean.js';
import { readOptions, toChoice } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, produce } from '../support/output.js';

const METRICS = ['euclidean', 'sqeuclidean', 'cityblock', 'cosine', 'hamming', 'jaccard'] as const;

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

const KERNELS = Object.fromEntries(
  METRICS.map((metric) => [metric, kernel(`cdist.${metric}`)]),
) as Record<Metric, Kernel>;
const HAMMING_OF_BITS = kernel('cdist.hammingOfBits');
const FROM_PRODUCTS = kernel('cdist.fromProducts');

/** In the order of that kernel's parameter. */
const PRODUCT_METRICS: readonly Metric[] = ['euclidean', 'sqeuclidean', 'cosine'];
/** With fewer points or coordinates, the passes around a matrix product cost more than it saves. */
const MIN_PRODUCT_POINTS = 256;
const MIN_PRODUCT_COORDINATES = 64;

function distancesShape(a: Shape, b: Shape): Shape {
  if (a.length < 2 || b.length < 2 || a.at(-1) !== b.at(-1)) {
    const shapes = `${showShape(a)} and ${showShape(b)}`;
    fail('ERR_ND_SHAPE', `expected shapes [..., m, k] and [..., n, k], got ${shapes}`);
  }
  return [...broadcastPair(a.slice(0, -2), b.slice(0, -2)), a[a.length - 2], b[b.length - 2]];
}

function suitsProduct(target: View, a: View, metric: Metric): boolean {
  return (
    PRODUCT_METRICS.includes(metric) &&
    Math.min(...target.shape.slice(-2)) >= MIN_PRODUCT_POINTS &&
    a.shape[a.rank - 1] >= MIN_PRODUCT_COORDINATES
  );
}

/** The kernel measures again, from the coordinates, each pair whose product cancels digits. */
function measureByProduct(target: View, a: View, b: View, metric: Metric): void {
  // Distances do not depend on the origin, and one among the points leaves fewest such pairs.
  const origin = metric === 'cosine' ? undefined : mean(wrap(b), { axis: -2, keepdims: true });
  const centred = (x: View): View => (origin ? viewOf(subtract(wrap(x), origin)) : x);
  const left = centred(a);
  const right = b === a ? left : centred(b);
  multiplyInto(target, left, transposed(right));
  const squares = [left, right].map((x) => viewOf(dotsOf(x, x)));
  emit(FROM_PRODUCTS, [target], [target, a, b, ...squares], [PRODUCT_METRICS.indexOf(metric)]);
}

/** `target` is packed, and float32 or float64. */
function measure(target: View, a: View, b: View, metric: Metric): void {
  const common = promote(a.dtype, b.dtype);
  const comparesBits = metric === 'hamming' && isInteger(common) && common.itemSize === 8;
  const dtype = comparesBits ? common : target.dtype;
  const left = densify(a, dtype);
  const right = b === a ? left : densify(b, dtype);
  // The product is written before the points are read again, and `out` may overlap them.
  const mayOverlap = [left, right].some(
    ({ storage }) => storage === target.storage || !(storage.isPrivate || target.storage.isPrivate),
  );
  if (suitsProduct(target, a, metric) && !mayOverlap) measureByProduct(target, left, right, metric);
  else emit(comparesBits ? HAMMING_OF_BITS : KERNELS[metric], [target], [left, right]);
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
    const working = workingFloat(dtype);
    const shape = distancesShape(left.shape, right.shape);
    return produce(out, shape, dtype, 'strided', (target) => {
      writeRows(target, [], (rows) => measure(reshaped(rows, shape), left, right, chosen), working);
    });
  },
);
