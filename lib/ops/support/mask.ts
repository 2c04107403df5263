// The `where` option of reductions and elementwise ops.

import { dtypes } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { View } from '../../core/view.js';
import { toView } from './convert.js';

/** As in NumPy, lists and scalars are read as bools, but an array must hold them. */
export function toMask(where: unknown): View {
  const mask = toView(where, dtypes.bool);
  if (mask.dtype === dtypes.bool) return mask;
  return fail('ERR_ND_DTYPE', `where must hold bools, got ${mask.dtype.name}; use notEqual(0)`);
}
