import type { DType } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { promote } from '../core/promotion.js';
import { broadcastPair } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toAxis, toWhole } from '../ops/arguments.js';
import { multiply, subtract } from '../ops/arithmetic.js';
import { toMatrices } from '../ops/axes.js';
import { toView } from '../ops/convert.js';
import { copyOf } from '../ops/copy.js';
import { multiplied, type ProductOf } from '../ops/products/matmul.js';
import { outer as outerOfElements } from '../ops/products/outer.js';
import { widenHalf } from '../ops/reductions/accumulator.js';
import { allocate } from '../runtime/emit.js';
import { op } from '../runtime/op.js';
import { type FactorOf, requireSquare, toFactorable } from './operands.js';
import { identitiesLike, inverseOf } from './solve.js';

/** Only a literal tells whether the matrix is inverted. */
type PowerOf<X, N extends number> = number extends N
  ? DTypeOf<X> | FactorOf<X>
  : `${N}` extends `-${string}`
    ? FactorOf<X>
    : DTypeOf<X>;

/** By repeated squaring. The exponent is at least 1. */
function raised(base: View, exponent: bigint): View {
  let result = base;
  for (const bit of exponent.toString(2).slice(1)) {
    result = multiplied(result, result);
    if (bit === '1') result = multiplied(result, base);
  }
  return result;
}

/**
 * A square matrix to a whole power. A negative power inverts it first, and so gives floats.
 * @example nd.linalg.matrixPower([[1, 1], [1, 0]], 10) // => [[89, 55], [55, 34]]
 */
export const matrixPower = op(
  'linalg.matrixPower',
  <X extends ArrayLike, N extends number>(x: X, n: N): NDArray<PowerOf<X, N>> => {
    const exponent = BigInt(toWhole(n, 'n'));
    const a = requireSquare(toMatrices(x));
    if (exponent < 0n) return wrap(raised(inverseOf(toFactorable(wrap(a))), -exponent));
    if (exponent === 0n) return wrap(copyOf(identitiesLike(a)));
    return wrap(exponent === 1n ? copyOf(a) : raised(a, exponent));
  },
);

/**
 * The outer product of two vectors.
 * @example nd.linalg.outer([1, 2], [3, 4]) // => [[3, 4], [6, 8]]
 */
export const outer = op(
  'linalg.outer',
  <A extends ArrayLike, B extends ArrayLike>(a: A, b: B): NDArray<ProductOf<A, B>> => {
    const [left, right] = [toView(a), toView(b)];
    if (left.rank !== 1 || right.rank !== 1) {
      const shapes = `${showShape(left.shape)} and ${showShape(right.shape)}`;
      fail('ERR_ND_SHAPE', `needs two vectors, got shapes ${shapes}`);
    }
    return outerOfElements<NDArray, NDArray, ProductOf<A, B>>(wrap(left), wrap(right));
  },
);

/**
 * The cross products of 3-vectors along an axis, the last by default, broadcast over the others.
 * @example nd.linalg.cross([1, 2, 3], [4, 5, 6]) // => [-3, 6, -3]
 */
export const cross = op(
  'linalg.cross',
  <A extends ArrayLike, B extends ArrayLike>(
    a: A,
    b: B,
    options?: { axis?: number },
  ): NDArray<ProductOf<A, B>> => {
    const { axis = -1 } = readOptions(options, ['axis']);
    const component = (x: View, index: number): NDArray => {
      const along = toAxis(axis, x.rank);
      if (x.shape[along] !== 3) {
        fail('ERR_ND_SHAPE', `axis ${along} of shape ${showShape(x.shape)} must have size 3`);
      }
      return wrap(x.slice(along, index % 3, 1).withoutAxes([along]));
    };
    const [left, right] = [toView(a), toView(b)];
    const batch = broadcastPair(component(left, 0).shape, component(right, 0).shape);
    const shape = batch.toSpliced(toAxis(axis, batch.length + 1), 0, 3);
    const result = allocate(shape, promote(left.dtype, right.dtype));
    const dtype: DType = widenHalf(result.dtype).name;
    const term = (i: number, j: number): NDArray =>
      multiply(component(left, i), component(right, j), { dtype });
    for (let i = 0; i < 3; i++) {
      subtract(term(i + 1, i + 2), term(i + 2, i + 1), { out: component(result, i) });
    }
    return wrap(result);
  },
);
