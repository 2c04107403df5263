import type { DTypeOf } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { canCastSameKind } from '../../core/promotion.js';
import { isWeakInteger } from '../../core/scalar.js';
import type { View } from '../../core/view.js';
import { readingUserValues, wrap } from '../../memory/scope.js';
import { CONCATENATE_FLAT } from '../../primitives/shape/concatenate.js';
import { reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { neighboursOf } from './samples.js';

export interface Ediff1dOptions {
  /** Values to put before the differences. @default None */
  toBegin?: ArrayLike;
  /** Values to put after the differences. @default None */
  toEnd?: ArrayLike;
}

const areWhole = (value: unknown): boolean =>
  Array.isArray(value) ? value.every(areWhole) : isWeakInteger(value);

function toEnds(value: unknown, what: string, dtype: DTypeInfo): View[] {
  if (value === undefined) return [];
  const view = toView(value);
  // Whole numbers are weak, alone or in a list, so that they suit an integer array.
  if (readingUserValues(areWhole, value)) return [toView(value, dtype)];
  if (canCastSameKind(view.dtype, dtype)) return [view];
  return fail('ERR_ND_DTYPE', `${what} is ${view.dtype.name}, which ${dtype.name} cannot hold`);
}

/**
 * The differences between neighbours in C order, as a list in the dtype of `x`. Integers wrap.
 * @example nd.ediff1d([[1, 2], [4, 7]], { toBegin: 0 }) // => [0, 1, 2, 3]
 */
export const ediff1d = op(
  'ediff1d',
  <X extends ArrayLike>(x: X, options?: Ediff1dOptions): NDArray<DTypeOf<X>> => {
    const { toBegin, toEnd } = readOptions(options, ['toBegin', 'toEnd']);
    const source = toView(x);
    const { dtype } = source;
    const [before, after] = [toEnds(toBegin, 'toBegin', dtype), toEnds(toEnd, 'toEnd', dtype)];
    const [earlier, later] = neighboursOf(wrap(reshaped(source, [source.size])), 0);
    const parts = [...before, viewOf(later.subtract(earlier)), ...after];
    return wrap(parts.length === 1 ? parts[0] : CONCATENATE_FLAT(parts, { dtype }));
  },
);
