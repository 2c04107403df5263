// Products of stacks of matrices with stacks of vectors, which `matmul` would take for a matrix.

import { fail, showShape } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { broadcastPair } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { transposed, withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { conjugated, multipliedAs } from './contract.js';
import {
  failMismatch,
  PRODUCT_OPTIONS,
  type ProductOp,
  type ProductOptions,
  productDType,
} from './matmul.js';

/** `a` and `b` are in the caller's order, and `vectorsAt` says which of them holds the vectors. */
function withVectors(a: View, b: View, vectorsAt: 0 | 1, options?: ProductOptions): NDArray<never> {
  const { dtype: requested, out } = readOptions(options, PRODUCT_OPTIONS);
  const [given, matrices] = vectorsAt === 0 ? [a, b] : [b, a];
  if (given.rank < 1 || matrices.rank < 2) {
    const shapes = `${showShape(matrices.shape)} and ${showShape(given.shape)}`;
    fail('ERR_ND_SHAPE', `needs matrices and vectors, got shapes ${shapes}`);
  }
  const [depthA, depthB] = [a.shape[a.rank - 1], b.shape[b.rank - 2 + vectorsAt]];
  if (depthA !== depthB) failMismatch(a, b, depthA, depthB);
  const dtype = productDType(a, b, requested);
  const [vectors, right] = vectorsAt === 0 ? [conjugated(a), b] : [b, transposed(a)];
  const batch = broadcastPair(vectors.shape.slice(0, -1), right.shape.slice(0, -2));
  // Vectors that share one matrix are the rows of one product.
  const areRows = vectors.rank > 1 && right.rank === 2;
  const left = areRows ? vectors : withNewAxes(vectors, [vectors.rank - 1]);
  const shape = [...batch, right.shape[right.rank - 1]];
  return resultOf(out, multipliedAs(shape, left, right, dtype, toOut(out)));
}

/**
 * Each matrix in the last two axes of `a` times each vector in the last axis of `b`, broadcast over
 * the other axes.
 * @example nd.matvec([[1, 2], [3, 4]], [[1, 0], [1, 1]]) // => [[1, 3], [3, 7]]
 */
export const matvec: ProductOp = op('matvec', (a, b, options) =>
  withVectors(toView(a), toView(b), 1, options),
);

/**
 * Each vector in the last axis of `a`, conjugated, times each matrix in the last two axes of `b`,
 * broadcast over the other axes.
 * @example nd.vecmat([[1, 0], [1, 1]], [[1, 2], [3, 4]]) // => [[1, 2], [4, 6]]
 */
export const vecmat: ProductOp = op('vecmat', (a, b, options) =>
  withVectors(toView(a), toView(b), 0, options),
);
