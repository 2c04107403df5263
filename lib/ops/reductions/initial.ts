import type { Scalar } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { castTo } from '../../primitives/support/copy.js';
import { toView } from '../support/convert.js';

export interface InitialOptions {
  /** A value to start from, which counts as one more element of every result. @default None */
  initial?: Scalar | NDArray;
}

/** For a reduction with no identity, which `where` could leave without an element. */
export function refuseWhereAlone(where: unknown): void {
  if (where === undefined) return;
  fail('ERR_ND_ARGUMENT', 'where needs an initial, which is the result if it chooses no element');
}

export function toInitial(value: unknown, dtype: DTypeInfo): View {
  const view = toView(value, dtype);
  if (view.rank > 0) {
    fail('ERR_ND_SHAPE', `initial must be a scalar, got shape ${showShape(view.shape)}`);
  }
  if (view.dtype.kind === 'complex' && dtype.kind !== 'complex') {
    fail('ERR_ND_DTYPE', `a ${view.dtype.name} initial cannot be stored as ${dtype.name}`);
  }
  return castTo(view, dtype);
}
