// Ops whose result's size depends on values, so that none can be recorded.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { GATHER } from '../../primitives/indexing/gather.js';
import { UNRAVEL_POSITIONS, unravel } from '../../primitives/indexing/indices.js';
import { maskPositions, maskValues } from '../../primitives/indexing/mask.js';
import { onAllAxes, onAxis } from '../../primitives/indexing/picks.js';
import { reversedAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis } from '../support/arguments.js';
import { toView, toViewOfRank } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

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
  // The transpose of an array in F order is in C order.
  const columns = UNRAVEL_POSITIONS([maskPositions(view)], { shape: view.shape, order: 'F' });
  return wrap(reversedAxes(columns));
});

function compressFlat<D extends DType>(mask: View, view: View, out?: unknown): NDArray<D> {
  if (out === undefined && mask.size === view.size) return wrap(maskValues(mask, view));
  return resultOf(out, GATHER([view, maskPositions(mask)], onAllAxes(view.rank), toOut(out)));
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
    const inputs = [view, maskPositions(mask)];
    return resultOf(out, GATHER(inputs, onAxis(toAxis(axis, view.rank)), toOut(out)));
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
