// The `out` option.

import type { DType } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import { isHandle, type NDArray, viewOf } from '../../core/ndarray.js';
import { canCastSameKind } from '../../core/promotion.js';
import { type Shape, sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { allocate } from '../../runtime/emit.js';
import { copyInto } from './copy.js';

export interface OutOptions<O extends DType = DType> {
  /** A writable array of the result's shape, which is filled and returned. @default A new array */
  out?: NDArray<O>;
}

export function writableViewOf(x: unknown, what: string): View {
  if (!isHandle(x)) fail('ERR_ND_ARGUMENT', `${what} must be an NDArray, got ${show(x)}`);
  const view = viewOf(x);
  if (!view.isWritable) fail('ERR_ND_READONLY', `${what} is a read-only view; copy() it first`);
  return view;
}

/** Where a result goes, for an instruction that casts as it writes: `out`, or new memory. */
export function targetFor(out: unknown, shape: Shape, dtype: DTypeInfo): View {
  if (out === undefined) return allocate(shape, dtype);
  const view = writableViewOf(out, 'out');
  if (!sameShape(view.shape, shape)) {
    const shapes = `${showShape(view.shape)}, but the result has shape ${showShape(shape)}`;
    fail('ERR_ND_SHAPE', `out has shape ${shapes}`);
  }
  if (!canCastSameKind(dtype, view.dtype)) {
    fail('ERR_ND_DTYPE', `the ${dtype.name} result cannot be stored in a ${view.dtype.name} out`);
  }
  return view;
}

/** What an op returns once `target`, from `targetFor`, is written. */
export function resultOf<D extends DType>(out: unknown, target: View): NDArray<D> {
  return (out as NDArray<D> | undefined) ?? wrap(target);
}

/**
 * An op's result, for instructions that need a target of exactly `dtype`, and perhaps packed in C
 * order. `write` gets `out` itself where that fits, and a temporary otherwise.
 */
export function produce<D extends DType>(
  out: unknown,
  shape: Shape,
  dtype: DTypeInfo,
  layout: 'strided' | 'dense',
  write: (target: View) => void,
): NDArray<D> {
  const target = targetFor(out, shape, dtype);
  const fits = target.dtype === dtype && (layout === 'strided' || target.isDense());
  const written = fits ? target : allocate(shape, dtype);
  write(written);
  if (!fits) copyInto(target, written);
  return resultOf(out, target);
}
