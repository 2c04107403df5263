// Sums of products over any axes, as one matrix product.

import type { DTypeInfo } from '../../core/dtype.js';
import { viewOf } from '../../core/ndarray.js';
import { checkRank, type Shape, sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { asFactor, multiplied, productShape } from '../../primitives/products/matmul.js';
import { scalarView } from '../../primitives/support/constants.js';
import { CAST, FILL } from '../../primitives/support/copy.js';
import { reshaped } from '../../primitives/support/views.js';
import { conj } from '../elementwise/complex.js';

/** `a` has the axes [batch, rows, summed], and `b` [batch, summed, columns]. */
export interface Contraction {
  readonly a: View;
  readonly b: View;
  readonly batchRank: number;
  readonly summedRank: number;
}

/** The shape [batch, rows, columns]. */
function contractedShape({ a, b, batchRank, summedRank }: Contraction): Shape {
  const shape = a.shape.slice(0, a.rank - summedRank);
  for (let axis = batchRank + summedRank; axis < b.rank; axis++) shape.push(b.shape[axis]);
  checkRank(shape.length);
  return shape;
}

function sizeBetween({ shape }: View, firstAxis: number, endAxis: number): number {
  let size = 1;
  for (let axis = firstAxis; axis < endAxis; axis++) size *= shape[axis];
  return size;
}

function asMatrices(x: View, batchRank: number, rows: number, columns: number): View {
  const hasSides = x.shape[batchRank] === rows && x.shape[batchRank + 1] === columns;
  if (hasSides && x.rank === batchRank + 2) return x;
  const shape = x.shape.slice(0, batchRank);
  shape.push(rows, columns);
  return reshaped(x, shape);
}

/** The product of stacks of matrices, under another shape of the same size. */
export function multipliedAs(shape: Shape, a: View, b: View, dtype: DTypeInfo, out?: View): View {
  // A packed `out` can be seen in the product's own shape, and so needs no temporary.
  if (out?.isDense() && sameShape(out.shape, shape)) {
    multiplied(a, b, dtype, reshaped(out, productShape(a, b)));
    return out;
  }
  const matrices = multiplied(a, b, dtype);
  const product = sameShape(matrices.shape, shape) ? matrices : reshaped(matrices, shape);
  return out === undefined ? product : CAST([product], { dtype }, out);
}

/** The sums of the products, with the axes [batch, rows, columns]. */
export function contracted(contraction: Contraction, dtype: DTypeInfo, out?: View): View {
  const { a, b, batchRank, summedRank } = contraction;
  const shape = contractedShape(contraction);
  if (shape.includes(0)) return FILL([scalarView(0, dtype)], { shape, dtype }, out);
  const summedFrom = a.rank - summedRank;
  const rows = sizeBetween(a, batchRank, summedFrom);
  const depth = sizeBetween(a, summedFrom, a.rank);
  const columns = sizeBetween(b, batchRank + summedRank, b.rank);
  // A cast packs its result, so any that is needed comes first, and spares the reshape a copy.
  const left = asMatrices(asFactor(a, dtype), batchRank, rows, depth);
  const right = asMatrices(asFactor(b, dtype), batchRank, depth, columns);
  return multipliedAs(shape, left, right, dtype, out);
}

/** `x` itself unless it is complex. */
export function conjugated(x: View): View {
  return x.dtype.kind === 'complex' ? viewOf(conj(wrap(x))) : x;
}
