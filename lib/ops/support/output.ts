// The `out` option.

import type { DType } from '../../../types/dtype.js';
import { fail, show } from '../../core/errors.js';
import { isHandle, type NDArray, viewOf } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';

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

/** What an op returns for a primitive's result: the user's own `out`, or a new handle. */
export function resultOf<D extends DType>(out: unknown, target: View): NDArray<D> {
  return (out as NDArray<D> | undefined) ?? wrap(target);
}
