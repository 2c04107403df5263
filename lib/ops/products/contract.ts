// Sums of products over any axes, as one matrix product.

import type { DTypeInfo } from '../../core/dtype.js';
import { viewOf } from '../../core/ndarray.js';
import { checkRank, range, type Shape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { emit } from '../../runtime/emit.js';
import { KernelFamily } from '../../runtime/kernel.js';
import { castTo, reshaped } from '../copy.js';
import { conj } from '../math/complex.js';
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

/** `target` is packed. Returns it. */
export function contractInto(target: View, { a, b, batchRank, summedRank }: Contraction): View {
  if (target.size === 0) return target;
  const batch = a.shape.slice(0, batchRank);
  const rows = sizeOf(a.shape.slice(batchRank, a.rank - summedRank));
  const depth = sizeOf(a.shape.slice(a.rank - summedRank));
  const columns = sizeOf(b.shape.slice(batchRank + summedRank));
  const matrices = (x: View, ...sides: number[]): View =>
    reshaped(castTo(x, target.dtype), [...batch, ...sides]);
  multiplyInto(
    matrices(target, rows, columns),
    matrices(a, rows, depth),
    matrices(b, depth, columns),
  );
  return target;
}

/** The elementwise product, broadcast to `target`. Returns `target`. */
export function multiplyElementsInto(target: View, dtype: DTypeInfo, a: View, b: View): View {
  emit(MULTIPLY.get(dtype), [target], [a, b]);
  return target;
}

export function otherAxes(x: View, axes: readonly number[]): number[] {
  return range(x.rank).filter((axis) => !axes.includes(axis));
}

/** A view with the given axes moved to the end. */
export function withAxesLast(x: View, axes: readonly number[]): View {
  return x.permute([...otherAxes(x, axes), ...axes]);
}

/** `x` itself unless it is complex. */
export function conjugated(x: View): View {
  return x.dtype.kind === 'complex' ? viewOf(conj(wrap(x))) : x;
}
