// The `where` option of reductions, elementwise ops and `copyto`.

import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { broadcastsTo, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { toView } from './convert.js';

/** As in NumPy, lists and scalars are read as bools, but an array must hold them. */
export function toMask(where: unknown): View {
  const mask = toView(where, dtypes.bool);
  if (mask.dtype === dtypes.bool) return mask;
  return fail('ERR_ND_DTYPE', `where must hold bools, got ${mask.dtype.name}; use notEqual(0)`);
}

/** One that must broadcast to `shape`. */
export function toMaskOf(where: unknown, shape: Shape): View {
  const mask = toMask(where);
  if (broadcastsTo(mask.shape, shape)) return mask;
  const shapes = `${showShape(mask.shape)} does not broadcast to ${showShape(shape)}`;
  return fail('ERR_ND_SHAPE', `where of shape ${shapes}`);
}
