// Sums of products over any axes, as one matrix product.

import type { DTypeInfo } from '../../core/dtype.js';
import { viewOf } from '../../core/ndarray.js';
import { checkRank, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { castTo } from '../../primitives/support/copy.js';
import { reshaped } from '../../primitives/support/views.js';
import { emit } from '../../runtime/emit.js';
import { KernelFamily } from '../../runtime/kernel.js';
import { conj } from '../elementwise/complex.js';
import { multiplyInto } from './matmul.js';

const MULTIPLY = new KernelFamily('multiply', 2);

/** `a` has the axes [batch, rows, summed], and `b` [batch, summed, columns]. */
export interface Contraction {
  readonly a: View;
  readonly b: View;
  readonly batchRank: number;
  readonly summedRank: number;
}

/** The shape [batch, rows, columns]. */
export function contractedShape({ a, b, batchRank, summedRank }: Contraction): Shape {
  const shape = [
    ...a.shape.slice(0, a.rank - summedRank),
    ...b.shape.slice(batchRank + summedRank),
  ];
  checkRank(shape.length);
  return shape;
}

function sizeBetween({ shape }: View, firstAxis: number, endAxis: number): number {
  let size = 1;
  for (let axis = firstAxis; axis < endAxis; axis++) size *= shape[axis];
  return size;
}

function asMatrices(x: View, batchRank: number, rows: number, columns: number): View {
  if (x.rank === batchRank + 2 && x.shape[batchRank] === rows && rows > 0) return x;
  const shape = x.shape.slice(0, batchRank);
  shape.push(rows, columns);
  return reshaped(x, shape);
}

/** `target` is packed. Returns it. */
export function contractInto(target: View, { a, b, batchRank, summedRank }: Contraction): View {
  if (target.size === 0) return target;
  const { dtype } = target;
  const summedFrom = a.rank - summedRank;
  const rows = sizeBetween(a, batchRank, summedFrom);
  const depth = sizeBetween(a, summedFrom, a.rank);
  const columns = sizeBetween(b, batchRank + summedRank, b.rank);
  multiplyInto(
    asMatrices(target, batchRank, rows, columns),
    asMatrices(castTo(a, dtype), batchRank, rows, depth),
    asMatrices(castTo(b, dtype), batchRank, depth, columns),
  );
  return target;
}

/** The elementwise product, broadcast to `target`. Returns `target`. */
export function multiplyElementsInto(target: View, dtype: DTypeInfo, a: View, b: View): View {
  emit(MULTIPLY.get(dtype), [target], [a, b]);
  return target;
}

/** `x` itself unless it is complex. */
export function conjugated(x: View): View {
  return x.dtype.kind === 'complex' ? viewOf(conj(wrap(x))) : x;
}
