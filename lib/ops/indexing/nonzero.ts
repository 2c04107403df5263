// Ops whose result's size depends on values, so that none can be recorded.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { allocate } from '../../runtime/emit.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis } from '../support/arguments.js';
import { toView, toViewOfRank } from '../support/convert.js';
import type { OutOptions } from '../support/output.js';
import { maskPositions, maskValues } from './mask.js';
import { unravel, unravelInto } from './positions.js';
import { selectSlices } from './selection.js';
import { gatherResult, selectFlat } from './take.js';

/**
 * The indices of the non-zero elements in C order, as an array for each axis.
 * @example nd.nonzero([[0, 5], [7, 0]]) // => [[0n, 1n], [1n, 0n]]
 */
export const nonzero = op('nonzero', (x: ArrayLike): NDArray<'int64'>[] => {
  const view = toViewOfRank(x, 1);
  return unravel(maskPositions(view), view.shape).map((indices) => wrap(indices));
});

/**
 * The places in C order of the non-zero elements.
 * @example nd.flatnonzero([[0, 5], [7, 0]]) // => [1n, 2n]
 */
export const flatnonzero = op(
  'flatnonzero',
  (x: ArrayLike): NDArray<'int64'> => wrap(maskPositions(toView(x))),
);

/**
 * The indices of the non-zero elements, as a row for each element.
 * @example nd.argwhere([[0, 5, 6]]) // => [[0n, 1n], [0n, 2n]]
 */
export const argwhere = op('argwhere', (x: ArrayLike): NDArray<'int64'> => {
  const view = toView(x);
  const positions = maskPositions(view);
  const rows = allocate([positions.size, view.rank], dtypes.int64);
  unravelInto(rows.reverseAxes(), positions, view.shape);
  return wrap(rows);
});

function compressFlat<D extends DType>(mask: View, view: View, out?: unknown): NDArray<D> {
  if (out === undefined && mask.size === view.size) return wrap(maskValues(mask, view));
  return gatherResult(selectFlat(view, maskPositions(mask)), out);
}

export interface CompressOptions<O extends DType = DType> extends OutOptions<O> {
  /** The axis to select along. `null` flattens the array first. @default null */
  axis?: number | null;
}

/**
 * The elements, or the slices along `axis`, where the vector `condition` is not zero. A short
 * condition drops the rest.
 * @example nd.compress([false, true], [[1, 2], [3, 4]], { axis: 1 }) // => [[2], [4]]
 */
export const compress = op(
  'compress',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    condition: ArrayLike,
    x: X,
    options?: CompressOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { axis = null, out } = readOptions(options, ['axis', 'out']);
    const [mask, view] = [toView(condition), toView(x)];
    if (mask.rank !== 1) {
      fail('ERR_ND_SHAPE', `the condition must be flat, got shape ${showShape(mask.shape)}`);
    }
    if (axis === null) return compressFlat(mask, view, out);
    return gatherResult(selectSlices(view, maskPositions(mask), toAxis(axis, view.rank)), out);
  },
);

/**
 * The elements of `x` where `condition` is not zero, with both read in C order.
 * @example nd.extract([[1, 0], [0, 1]], [[1, 2], [3, 4]]) // => [1, 4]
 */
export const extract = op(
  'extract',
  <X extends ArrayLike>(condition: ArrayLike, x: X): NDArray<DTypeOf<X>> =>
    compressFlat(toView(condition), toView(x)),
);
