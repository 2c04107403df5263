// Products of matrices and of vectors, of which every other sum of products is composed.

import type { DTypeInfo } from '../../core/dtype.js';
import { promote, widenHalf } from '../../core/promotion.js';
import { broadcastPair, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { castTo } from '../support/copy.js';
import { PACKED_OUT, primitive } from '../support/define.js';

const MATMUL_KERNEL = kernel('matmul');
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

/** The matrix product over the last two axes, broadcast over the others, as a `dtype`. */
const MATMUL = primitive<{ dtype: DTypeInfo }>({
  name: 'matmul',
  writesTo: PACKED_OUT,
  result: (inputs, { dtype }) => ({ shape: productShape(inputs[0], inputs[1]), dtype }),
  lower(target, inputs) {
    const { dtype, shape } = target;
    // The kernel can read and write half types only if one of the operands is a vector.
    const hasVector = shape[shape.length - 2] === 1 || shape[shape.length - 1] === 1;
    const working = hasVector ? dtype : widenHalf(dtype);
    const written = working === dtype ? target : allocate(shape, working);
    // The operands are not packed, so the kernel can tell when one is the other's transpose.
    emit(MATMUL_KERNEL, [written], [castTo(inputs[0], working), castTo(inputs[1], working)]);
    if (written !== target) copyInto(target, written);
  },
});

/** The dot products along the last axis, broadcast over the others, with the first conjugated. */
const VECDOT = primitive<undefined>({
  name: 'vecdot',
  writesTo: PACKED_OUT,
  result: ([a, b]) => ({
    shape: a.rank + b.rank === 2 ? [] : broadcastPair(a.shape.slice(0, -1), b.shape.slice(0, -1)),
    dtype: promote(a.dtype, b.dtype),
  }),
  lower: (target, [a, b]) =>
    emit(VECDOT_KERNEL, [target], [castTo(a, target.dtype), castTo(b, target.dtype)]),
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
export function dotsAlongLast(a: View, b: View, out?: View): View {
  return VECDOT([a, b], undefined, out);
}
