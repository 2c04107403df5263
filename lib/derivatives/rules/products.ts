// Products of matrices and of vectors.

import type { NDArray } from '../../core/ndarray.js';
import { type Shape, sizeOf } from '../../core/shape.js';
import { conjugated, type Rules, rule } from '../rule.js';

/** `a.mT @ b`, summed over the stack too if it is for one matrix. That is then one product. */
function outerSum(a: NDArray, b: NDArray, { length }: Shape): NDArray {
  if (length > 2) return a.mT.matmul(b);
  const rows = sizeOf(a.shape.slice(0, -1));
  const [left, right] = [a, b].map((x) => x.reshape([rows, x.shape[x.ndim - 1]]));
  return left.T.matmul(right);
}

export const PRODUCTS: Rules = {
  matmul: rule('others', ({ g, inputs: [a, b], types }) => [
    () =>
      types[0].shape.length < g.ndim
        ? outerSum(g.mT, conjugated(b).mT, types[0].shape)
        : g.matmul(conjugated(b).mT),
    () => outerSum(conjugated(a), g, types[1].shape),
  ]),
  vecdot: rule('others', ({ g, inputs: [a, b] }) => [
    () => conjugated(g).expandDims(-1).multiply(b),
    () => g.expandDims(-1).multiply(a),
  ]),
};
