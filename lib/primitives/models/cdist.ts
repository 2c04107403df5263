import { type DTypeInfo, isInteger } from '../../core/dtype.js';
import { promote, workingFloat } from '../../core/promotion.js';
import { broadcastPair } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import { DIVIDE, SUBTRACT } from '../elementwise/common.js';
import { dotsAlongLast, multiplied } from '../products/matmul.js';
import { SUM } from '../reductions/sum.js';
import { scalarView } from '../support/constants.js';
import { densify } from '../support/copy.js';
import { OUT_APART_FROM_INPUTS, primitive } from '../support/define.js';
import { writePacked } from '../support/rows.js';
import { transposed } from '../support/views.js';

export const METRICS = [
  'euclidean',
  'sqeuclidean',
  'cityblock',
  'cosine',
  'hamming',
  'jaccard',
] as const;

type Metric = (typeof METRICS)[number];

const KERNELS = Object.fromEntries(
  METRICS.map((metric) => [metric, kernel(`cdist.${metric}`)]),
) as Record<Metric, Kernel>;
const HAMMING_OF_BITS = kernel('cdist.hammingOfBits');
const FROM_PRODUCTS = kernel<{ metric: Metric }>('cdist.fromProducts');

/** The metrics that follow from the dot products of the points. */
const PRODUCT_METRICS: readonly Metric[] = ['euclidean', 'sqeuclidean', 'cosine'];
/** With fewer points or coordinates, the passes around a matrix product cost more than it saves. */
const MIN_PRODUCT_POINTS = 256;
const MIN_PRODUCT_COORDINATES = 64;

function suitsProduct(a: View, b: View, metric: Metric): boolean {
  return (
    Math.min(a.shape[a.rank - 2], b.shape[b.rank - 2]) >= MIN_PRODUCT_POINTS &&
    a.shape[a.rank - 1] >= MIN_PRODUCT_COORDINATES &&
    PRODUCT_METRICS.includes(metric)
  );
}

function meanPoint(points: View): View {
  const { dtype, shape } = points;
  const axis = points.rank - 2;
  const total = SUM([points], { axes: [axis], keepdims: true, dtype });
  return DIVIDE([total, scalarView(shape[axis], dtype)], { dtype });
}

/**
 * Takes the distances from a matrix product. Where subtracting a product would cancel too many
 * digits, the kernel measures that pair again from its coordinates.
 */
function measureByProduct(target: View, a: View, b: View, metric: Metric): void {
  const { dtype } = target;
  // Distances do not depend on the origin, and one among the points leaves fewest such pairs.
  const origin = metric === 'cosine' ? undefined : meanPoint(b);
  const centred = (x: View): View => (origin ? SUBTRACT([x, origin], { dtype }) : x);
  const left = centred(a);
  const right = b === a ? left : centred(b);
  multiplied(left, transposed(right), dtype, target);
  const squares = [left, right].map((x) => dotsAlongLast(x, x));
  emit(FROM_PRODUCTS, [target], [target, a, b, ...squares], { metric });
}

/** `target` is packed, and float32 or float64. */
function measure(target: View, a: View, b: View, metric: Metric): void {
  const common = promote(a.dtype, b.dtype);
  const comparesBits = metric === 'hamming' && isInteger(common) && common.itemSize === 8;
  const dtype = comparesBits ? common : target.dtype;
  const left = densify(a, dtype);
  const right = b === a ? left : densify(b, dtype);
  if (suitsProduct(left, right, metric)) measureByProduct(target, left, right, metric);
  else emit(comparesBits ? HAMMING_OF_BITS : KERNELS[metric], [target], [left, right]);
}

/**
 * The distance from each point of the first input to each point of the second. Shapes `[..., m, k]`
 * and `[..., n, k]` give `[..., m, n]`, and the leading axes broadcast.
 */
export const CDIST = primitive<{ metric: Metric; dtype: DTypeInfo }>({
  name: 'cdist',
  // A product is written to the target before the points are read again.
  writesTo: OUT_APART_FROM_INPUTS,
  result([{ shape: a }, { shape: b }], { dtype }) {
    const batch = broadcastPair(a.slice(0, -2), b.slice(0, -2));
    return { shape: [...batch, a[a.length - 2], b[b.length - 2]], dtype };
  },
  lower: (target, [a, b], { metric, dtype }) =>
    writePacked(target, (packed) => measure(packed, a, b, metric), workingFloat(dtype)),
});
