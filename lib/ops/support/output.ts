// The `out` option.

import type { DType } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import { isHandle, type NDArray, viewOf } from '../../core/ndarray.js';
import type { Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { copyInto } from '../../primitives/support/assign.js';
import { checkOut } from '../../primitives/support/define.js';
import { allocate } from '../../runtime/emit.js';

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

/** The `out` option, for a primitive to write to. */
export function toOut(out: unknown): View | undefined {
  return out === undefined ? undefined : writableViewOf(out, 'out');
}

/** Where a result goes, for an instruction that casts as it writes: `out`, or new memory. */
export function targetFor(out: unknown, shape: Shape, dtype: DTypeInfo): View {
  if (out === undefined) return allocate(shape, dtype);
  const view = writableViewOf(out, 'out');
  checkOut(view, { shape, dtype });
  return view;
}

/** What an op returns for a primitive's result: the user's own `out`, or a new handle. */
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
