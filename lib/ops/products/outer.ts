// Products of every element of one array with every element of another.

import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote } from '../../core/promotion.js';
import { padShape, range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { reshaped } from '../../primitives/support/views.js';
import { allocate } from '../../runtime/emit.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { resultOf, targetFor } from '../support/output.js';
import { multiplyElementsInto } from './contract.js';
import type { ProductOf, ProductOp } from './matmul.js';

/**
 * The matrix of `a[i] * b[j]`, with each array read in C order.
 * @example nd.outer([1, 2], [3, 4, 5]) // => [[3, 4, 5], [6, 8, 10]]
 */
export const outer: ProductOp = op('outer', (a, b, options) => {
  const { out } = readOptions(options, ['out']);
  const [left, right] = [toView(a), toView(b)];
  const dtype = promote(left.dtype, right.dtype);
  const target = targetFor(out, [left.size, right.size], dtype);
  const [column, row] = [reshaped(left, [left.size, 1]), reshaped(right, [right.size])];
  return resultOf(out, multiplyElementsInto(target, dtype, column, row));
});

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
    const result = allocate(shape, promote(left.dtype, right.dtype));
    if (result.size === 0) return wrap(result);
    // Each axis splits in two: the block, and the place within it.
    const split = range(2 * rank).map((axis) => (axis % 2 === 0 ? blocks : block)[axis >> 1]);
    const spread = (x: View, newSide: number): View =>
      reshaped(x, padShape(x.shape, rank)).withNewAxes(range(rank).map((i) => 2 * i + newSide));
    multiplyElementsInto(reshaped(result, split), result.dtype, spread(left, 1), spread(right, 0));
    return wrap(result);
  },
);
