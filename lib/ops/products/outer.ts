// Products of every element of one array with every element of another.

import type { DType } from '../../../types/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote } from '../../core/promotion.js';
import { padShape, range, sizeOf } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { MULTIPLY } from '../../primitives/elementwise/common.js';
import { reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import type { ProductOf } from './matmul.js';

/**
 * The matrix of `a[i] * b[j]`, with each array read in C order.
 * @example nd.outer([1, 2], [3, 4, 5]) // => [[3, 4, 5], [6, 8, 10]]
 */
export const outer = op(
  'outer',
  <A extends ArrayLike, B extends ArrayLike, O extends DType = ProductOf<A, B>>(
    a: A,
    b: B,
    options?: OutOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { out } = readOptions(options, ['out']);
    const [left, right] = [toView(a), toView(b)];
    const dtype = promote(left.dtype, right.dtype);
    const column = reshaped(left, [left.size, 1]);
    const row = right.rank === 1 ? right : reshaped(right, [right.size]);
    return resultOf(out, MULTIPLY([column, row], { dtype }, toOut(out)));
  },
);

/**
 * The Kronecker product: a block `a[i, j] * b` for each element of `a`, at any rank.
 * @example nd.kron([[1, 2]], [[1, 0], [0, 1]]) // => [[1, 0, 2, 0], [0, 1, 0, 2]]
 */
export const kron = op(
  'kron',
  <A extends ArrayLike, B extends ArrayLike>(a: A, b: B): NDArray<ProductOf<A, B>> => {
    const [left, right] = [toView(a), toView(b)];
    const rank = Math.max(left.rank, right.rank);
    const [blocks, block] = [padShape(left.shape, rank), padShape(right.shape, rank)];
    const shape = blocks.map((size, axis) => size * block[axis]);
    const dtype = promote(left.dtype, right.dtype);
    if (sizeOf(shape) === 0) return wrap(zerosView(shape, dtype));
    // Each axis splits in two: the block, and the place within it.
    const axes = range(2 * rank);
    const ofBlocks = axes.map((axis) => (axis % 2 === 0 ? blocks[axis >> 1] : 1));
    const ofPlaces = axes.map((axis) => (axis % 2 === 1 ? block[axis >> 1] : 1));
    const factors = [reshaped(left, ofBlocks), reshaped(right, ofPlaces)];
    return wrap(reshaped(MULTIPLY(factors, { dtype }), shape));
  },
);
