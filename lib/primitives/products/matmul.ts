// Products of matrices and of vectors, of which every other sum of products is composed.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { canCastSafely, promote } from '../../core/promotion.js';
import { broadcastPair, type Shape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { ProductKernel } from '../../runtime/kernel-kinds.js';
import { castTo } from '../support/copy.js';
import { PACKED_OUT, primitive } from '../support/define.js';

/** The first two parameters matter only with a chain, whose sums are float32 unless `isDouble`. */
export const MATMUL_KERNEL = new ProductKernel<{
  isDouble: boolean;
  avoidsBlas: boolean;
  chain: number[];
}>('matmul', 2, ({ rank, dtype }) => rank === 2 && dtype.kind === 'float');
const PLAIN = { isDouble: false, avoidsBlas: false, chain: [] };
const PLAIN_DOUBLE = { ...PLAIN, isDouble: true };
const VECDOT_KERNEL = kernel('vecdot');

/** The leading axes of two stacks of matrices, broadcast together. */
export function batchOf(a: View, b: View): Shape {
  if (a.rank === 2 && b.rank === 2) return [];
  return broadcastPair(a.shape.slice(0, -2), b.shape.slice(0, -2));
}

/** The shape of the product of two stacks of matrices. */
export function productShape(a: View, b: View): Shape {
  const rows = a.shape[a.rank - 2];
  const columns = b.shape[b.rank - 1];
  return a.rank === 2 && b.rank === 2 ? [rows, columns] : [...batchOf(a, b), rows, columns];
}

/** The kernels widen their operands as they read them. Only one that must be rounded is cast here. */
export function asFactor(x: View, dtype: DTypeInfo): View {
  return canCastSafely(x.dtype, dtype) ? x : castTo(x, dtype);
}

function factorsAs(inputs: readonly View[], dtype: DTypeInfo): View[] {
  return [asFactor(inputs[0], dtype), asFactor(inputs[1], dtype)];
}

/** The rows of all the matrices as one, if they are evenly spaced. */
function stacked(x: View): View | undefined {
  return x.reshape([sizeOf(x.shape.slice(0, -1)), x.shape[x.rank - 1]]);
}

/** The matrix product over the last two axes, broadcast over the others, as a `dtype`. */
const MATMUL = primitive<{ dtype: DTypeInfo }>({
  name: 'matmul',
  writesTo: PACKED_OUT,
  result: (inputs, { dtype }) => ({ shape: productShape(inputs[0], inputs[1]), dtype }),
  lower(target, inputs) {
    const factors = factorsAs(inputs, target.dtype);
    const parameters = target.dtype === dtypes.float64 ? PLAIN_DOUBLE : PLAIN;
    // As one taller matrix, a stack can take an epilogue.
    const rows = target.rank > 2 && factors[1].rank === 2 ? stacked(factors[0]) : undefined;
    if (rows === undefined) emit(MATMUL_KERNEL, [target], factors, parameters);
    else emit(MATMUL_KERNEL, [stacked(target) as View], [rows, factors[1]], parameters);
  },
});

/** The dot products along the last axis, broadcast over the others, with the first conjugated. */
const VECDOT = primitive<{ dtype: DTypeInfo }>({
  name: 'vecdot',
  writesTo: PACKED_OUT,
  result: ([a, b], { dtype }) => ({
    shape: a.rank + b.rank === 2 ? [] : broadcastPair(a.shape.slice(0, -1), b.shape.slice(0, -1)),
    dtype,
  }),
  lower: (target, inputs) => emit(VECDOT_KERNEL, [target], factorsAs(inputs, target.dtype)),
});

/** The product of stacks of matrices. `a` must have as many columns as `b` has rows. */
export function multiplied(
  a: View,
  b: View,
  dtype: DTypeInfo = promote(a.dtype, b.dtype),
  out?: View,
): View {
  return MATMUL([a, b], { dtype }, out);
}

/** The dot products along the last axes, which must be of one size, with `a` conjugated. */
export function dotsAlongLast(
  a: View,
  b: View,
  dtype: DTypeInfo = promote(a.dtype, b.dtype),
  out?: View,
): View {
  return VECDOT([a, b], { dtype }, out);
}
