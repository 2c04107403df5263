import type { Scalar } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { promote } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { allocate } from '../../runtime/emit.js';
import { scalarView, toView } from '../convert.js';
import { castTo, copyInto } from '../copy.js';

export interface InitialOptions {
  /** One more element for every result. */
  initial?: Scalar | NDArray;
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

/**
 * A copy of `source` whose lanes along `axes` also hold `factor`, and some ones. Multiplying by it
 * afterwards would be too late for a product that overflows without it.
 */
export function withFactor(source: View, axes: readonly number[], factor: View): View {
  const [axis] = axes;
  const length = source.shape[axis];
  const dtype = promote(source.dtype, factor.dtype);
  const joined = allocate(source.shape.with(axis, length + 1), dtype);
  copyInto(joined.slice(axis, 1, length), source);
  const ones = copyInto(joined.slice(axis, 0, 1), scalarView(1, dtype));
  const corner = axes.reduce((view, each) => view.slice(each, 0, 1), ones);
  copyInto(corner, factor);
  return joined;
}
