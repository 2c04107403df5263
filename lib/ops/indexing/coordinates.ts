// Ops that take or give an index for each of several axes.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { broadcastAll, denseStrides, type Order, range, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { readingUserValues, wrap } from '../../memory/scope.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { GATHER } from '../../primitives/indexing/gather.js';
import {
  type IndexMode,
  resolveIndices,
  sumPositions,
  unravel,
} from '../../primitives/indexing/indices.js';
import type { OnAxes } from '../../primitives/indexing/picks.js';
import { FILL } from '../../primitives/support/copy.js';
import { sliced, withoutAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toChoice, toOrder, toShape } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { PUBLIC_MODES, type PublicMode, toIndexArray } from './positions.js';

function slicesAlong(view: View, axis: number): View[] {
  return range(view.shape[axis]).map((index) => withoutAxes(sliced(view, axis, index, 1), [axis]));
}

/**
 * The elements or slices of `x` at the coordinates in the last axis of `indices`, which index the
 * first axes of `x`.
 * @example nd.gatherNd([[1, 2], [3, 4]], [[1, 0], [0, -1]]) // => [3, 2]
 * nd.gatherNd([[1, 2], [3, 4]], [[1]]) // => [[3, 4]]
 */
export const gatherNd = op(
  'gatherNd',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    indices: ArrayLike,
    options?: OutOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { out } = readOptions(options, ['out']);
    const view = toView(x);
    const picks = toIndexArray(indices, 'indices');
    const depth = picks.shape.at(-1);
    if (depth === undefined || depth > view.rank) {
      const shape = showShape(picks.shape);
      fail('ERR_ND_SHAPE', `indices need a last axis of at most ${view.rank}, got shape ${shape}`);
    }
    if (depth === 0) {
      const shape = toShape([...picks.shape.slice(0, -1), ...view.shape]);
      return resultOf(out, FILL([view], { shape, dtype: view.dtype }, toOut(out)));
    }
    const columns = slicesAlong(picks, picks.rank - 1);
    const axes = range(depth);
    const attributes: OnAxes = { axes, place: 0, mode: 'raise', labels: axes };
    return resultOf(out, GATHER([view, ...columns], attributes, toOut(out)));
  },
);

/**
 * The coordinates in `shape` of flat indices, as an array for each axis.
 * @example nd.unravelIndex([1, 5], [2, 3]) // => [[0n, 1n], [1n, 2n]]
 */
export const unravelIndex = op(
  'unravelIndex',
  (indices: ArrayLike, shape: Integers, options?: UnravelIndexOptions): NDArray<'int64'>[] => {
    const isC = toOrder(readOptions(options, ['order']).order) === 'C';
    const sizes = toShape(shape);
    const flat = resolveIndices(toIndexArray(indices, 'indices'), sizeOf(sizes), 'nonNegative');
    const coordinates = isC ? unravel(flat, sizes) : unravel(flat, sizes.toReversed()).reverse();
    return coordinates.map((each) => wrap(each));
  },
);

export interface UnravelIndexOptions {
  /**
   * The order in which the flat index counts: `'C'` has the last axis fastest, and `'F'` the first.
   * @default 'C'
   */
  order?: Order;
}

export interface RavelMultiIndexOptions extends UnravelIndexOptions {
  /**
   * Whether a coordinate outside its axis throws, wraps around or is clipped; or a list of that for
   * each axis.
   * @default 'raise'
   */
  mode?: PublicMode | readonly PublicMode[];
}

function toCoordinates(value: unknown, rank: number): View[] {
  const stacked = Array.isArray(value) ? undefined : toIndexArray(value, 'coordinates');
  const count = stacked === undefined ? (value as unknown[]).length : stacked.shape[0];
  if (count !== rank) {
    fail('ERR_ND_SHAPE', `needs coordinates for ${rank} axes, got ${count ?? 'a scalar'}`);
  }
  if (stacked !== undefined) return slicesAlong(stacked, 0);
  const read = (given: unknown[]): View[] =>
    range(rank).map((axis) => toIndexArray(given[axis], 'coordinates'));
  return readingUserValues(read, value as unknown[]);
}

function toModes(value: unknown, rank: number): IndexMode[] {
  if (Array.isArray(value) && value.length !== rank) {
    fail('ERR_ND_SHAPE', `${value.length} modes do not match ${rank} axes`);
  }
  return range(rank).map((axis) => {
    const mode = toChoice(
      Array.isArray(value) ? readingUserValues((modes) => modes[axis], value) : value,
      'mode',
      PUBLIC_MODES,
      'raise',
    );
    return mode === 'raise' ? 'nonNegative' : mode;
  });
}

/**
 * The flat indices in `dims` of coordinates, given as an array for each axis. A negative
 * coordinate is out of range.
 * @example nd.ravelMultiIndex([[0, 1], [1, 2]], [2, 3]) // => [1n, 5n]
 */
export const ravelMultiIndex = op(
  'ravelMultiIndex',
  (multiIndex: ArrayLike, dims: Integers, options?: RavelMultiIndexOptions): NDArray<'int64'> => {
    const { mode, order } = readOptions(options, ['mode', 'order']);
    const sizes = toShape(dims, 'dims');
    sizeOf(sizes);
    const strides = denseStrides(sizes, toOrder(order));
    const modes = toModes(mode, sizes.length);
    const coordinates = toCoordinates(multiIndex, sizes.length);
    if (sizes.length === 0) return wrap(zerosView([], dtypes.int64));
    const shape = broadcastAll(coordinates.map((each) => each.shape));
    const terms = coordinates.map((each, axis) =>
      resolveIndices(each, sizes[axis], modes[axis], axis, strides[axis]),
    );
    return wrap(sumPositions(terms, shape));
  },
);
