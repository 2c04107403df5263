// What a writer accepts as rows. A float may be rounded to the file's dtype, but an integer that was
// cut off or wrapped around would be another number, so it is refused.

import { type DTypeInfo, dtypes, isInexact } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import { canCastSafely, canCastSameKind } from '../core/promotion.js';
import { type Shape, sameShape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { arrayEqual } from '../ops/reductions/equality.js';
import { toView } from '../ops/support/convert.js';
import { borrow } from './pieces.js';

function toStorable(value: unknown, dtype: DTypeInfo): View {
  const mend = `convert them with astype('${dtype.name}')`;
  if (Array.isArray(value) && !isInexact(dtype)) {
    // A list has no dtype of its own to judge, so its values decide.
    const rows = toView(value, dtype);
    if (arrayEqual(wrap(rows), wrap(toView(value, dtypes.complex128)))) return rows;
    fail('ERR_ND_VALUE', `the rows have values that ${dtype.name} cannot hold; ${mend}`);
  }
  const rows = toView(value);
  const canStore = isInexact(dtype) ? canCastSameKind : canCastSafely;
  if (canStore(rows.dtype, dtype)) return rows;
  return fail(
    'ERR_ND_DTYPE',
    `${rows.dtype.name} rows may not fit a file of ${dtype.name}; ${mend}`,
  );
}

/** The rows, with the values that they have now. The caller disposes the result's storage. */
export function borrowRows(value: unknown, dtype: DTypeInfo, rowShape: Shape): View {
  const rows = toStorable(value, dtype);
  // An empty list cannot show the shape of its rows.
  const isEmptyList = Array.isArray(value) && sameShape(rows.shape, [0]);
  if (!isEmptyList && (rows.rank === 0 || !sameShape(rows.shape.slice(1), rowShape))) {
    const expected = `[${['n', ...rowShape].join(', ')}]`;
    const advice = sameShape(rows.shape, rowShape) ? '; pass one row as [row]' : '';
    fail('ERR_ND_SHAPE', `expected shape ${expected}, got ${showShape(rows.shape)}${advice}`);
  }
  return borrow(rows);
}
