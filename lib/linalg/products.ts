import type { DTypeOf } from '../../types/promotion.js';
import { fail, showShape } from '../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { crossOf } from '../ops/products/cross.js';
import type { ProductOf } from '../ops/products/matmul.js';
import { outer as outerOfElements } from '../ops/products/outer.js';
import { readOptions, toWhole } from '../ops/support/arguments.js';
import { toMatrices, toView } from '../ops/support/convert.js';
import { writtenZerosView } from '../primitives/creation/zeros.js';
import { multiplied } from '../primitives/products/matmul.js';
import { diagonalView } from '../primitives/shape/diagonal.js';
import { copyInto } from '../primitives/support/assign.js';
import { scalarView } from '../primitives/support/constants.js';
import { copyOf } from '../primitives/support/copy.js';
import { op } from '../runtime/op.js';
import { type FactorOf, requireSquare } from './operands.js';
import { inv } from './solve.js';

export interface CrossOptions {
  /** The axis of each array, and of the result, that holds the vectors. @default -1 */
  axis?: number;
}

/** Only a literal tells whether the matrix is inverted. */
type PowerOf<X, N extends number> = number extends N
  ? DTypeOf<X> | FactorOf<X>
  : `${N}` extends `-${string}`
    ? FactorOf<X>
    : DTypeOf<X>;

function identitiesLike({ shape, dtype }: View): View {
  const matrices = writtenZerosView(shape, dtype);
  copyInto(diagonalView(matrices, 0), scalarView(1, dtype));
  return matrices;
}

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
    if (exponent < 0n) return wrap(raised(viewOf(inv(wrap(a))), -exponent));
    if (exponent === 0n) return wrap(identitiesLike(a));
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
    options?: CrossOptions,
  ): NDArray<ProductOf<A, B>> => wrap(crossOf(a, b, readOptions(options, ['axis']))),
);
