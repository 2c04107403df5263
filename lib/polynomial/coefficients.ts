// A polynomial is a list of coefficients, with that of the highest power first.

import type { DTypeOf, Promote } from '../../types/promotion.js';
import { type DTypeInfo, dtypes } from '../core/dtype.js';
import { promote } from '../core/promotion.js';
import type { View } from '../core/view.js';
import { toView } from '../ops/support/convert.js';
import { requireList } from '../ops/support/lists.js';
import { withNewAxes } from '../primitives/support/views.js';

/** The dtype of an array times whole numbers: int64, float64 or complex128. */
export type WideOf<X> = Promote<DTypeOf<X>, 'int64'>;

/** @internal */
export const wideDType = (dtype: DTypeInfo): DTypeInfo => promote(dtype, dtypes.int64);

/** @internal A scalar is a constant. */
export function toCoefficients(p: unknown, what: string): View {
  const view = toView(p);
  return view.rank === 0 ? withNewAxes(view, [0]) : requireList(view, what);
}
