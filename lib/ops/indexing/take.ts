import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis, toChoice } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, produce, writableViewOf } from '../support/output.js';
import {
  type IndexMode,
  NO_AXIS,
  PUBLIC_MODES,
  type PublicMode,
  resolveIndices,
  toIndexArray,
  unravel,
} from './positions.js';
import {
  assignSelected,
  gather,
  gatherInto,
  type Selection,
  select,
  selectInLanes,
  selectSlices,
} from './selection.js';

export interface TakeOptions<O extends DType = DType> extends OutOptions<O> {
  /**
   * The axis to take from. With `null`, the indices count the elements in C order.
   * @default null
   */
  axis?: number | null;
  /**
   * Whether an index outside the axis throws, wraps around or is clipped. `'clip'` makes a negative
   * one 0.
   * @default 'raise'
   */
  mode?: PublicMode;
}

export interface AlongAxisOptions {
  /** The axis that the indices run along, or `null` for the flat array. @default -1 */
  axis?: number | null;
}

/** @internal Elements by their place in C order, whatever the layout. */
export function selectFlat(view: View, indices: View, mode: IndexMode = 'raise'): Selection {
  const flat = view.rank === 1 ? view : view.reshape([view.size]);
  if (flat !== undefined) return selectSlices(flat, indices, 0, mode, NO_AXIS);
  const coordinates = unravel(resolveIndices(indices, view.size, mode), view.shape);
  const indexed = coordinates.map((each, axis) => ({ indices: each, axis, label: axis }));
  return select(view, indexed, 0);
}

/** @internal */
export function gatherResult<D extends DType>(selection: Selection, out: unknown): NDArray<D> {
  if (out === undefined) return wrap(gather(selection));
  const { shape, array } = selection;
  return produce(out, shape, array.dtype, 'strided', (target) =>
    gatherInto(target, selection, false),
  );
}

/**
 * The elements, or the slices along `axis`, at `indices`, whose shape replaces that axis.
 * @example nd.take([10, 20, 30], [2, -3]) // => [30, 10]
 * nd.take([[1, 2], [3, 4]], [1, 1, 0], { axis: 0 }) // => [[3, 4], [3, 4], [1, 2]]
 */
export const take = op(
  'take',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    indices: ArrayLike,
    options?: TakeOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { axis = null, mode, out } = readOptions(options, ['axis', 'mode', 'out']);
    const chosen = toChoice(mode, 'mode', PUBLIC_MODES, 'raise');
    const view = toView(x);
    const picks = toIndexArray(indices, 'indices');
    if (axis === null) return gatherResult(selectFlat(view, picks, chosen), out);
    return gatherResult(selectSlices(view, picks, toAxis(axis, view.rank), chosen), out);
  },
);

function selectAlong(view: View, indices: unknown, axis: unknown = -1): Selection {
  const picks = toIndexArray(indices, 'indices');
  if (axis !== null) return selectInLanes(view, picks, toAxis(axis, view.rank));
  if (picks.rank !== 1) {
    fail('ERR_ND_SHAPE', `with axis: null, indices must be flat, got ${showShape(picks.shape)}`);
  }
  return selectFlat(view, picks);
}

/**
 * Picks from each lane along `axis` by that lane's own indices, such as those of `argsort`.
 * The indices have the rank of `x`, and broadcast with it on the other axes.
 * @example nd.takeAlongAxis([[1, 2], [3, 4]], [[1], [0]], { axis: 1 }) // => [[2], [3]]
 */
export const takeAlongAxis = op(
  'takeAlongAxis',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    indices: ArrayLike,
    options?: AlongAxisOptions & OutOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { axis, out } = readOptions(options, ['axis', 'out']);
    return gatherResult(selectAlong(toView(x), indices, axis), out);
  },
);

/**
 * Writes `values` into `x` where `takeAlongAxis` would read, and returns `x`. As in NumPy, the
 * axis is required. Where an index repeats, the last value wins.
 * @example nd.putAlongAxis(nd.zeros([2, 2]), [[1], [0]], 7, 1) // => [[0, 7], [7, 0]]
 */
export const putAlongAxis = op(
  'putAlongAxis',
  <X extends NDArray>(x: X, indices: ArrayLike, values: ArrayLike, axis: number | null): X => {
    if (axis === undefined) fail('ERR_ND_ARGUMENT', 'needs an axis, or null for the flat array');
    const view = writableViewOf(x, 'the array');
    assignSelected(selectAlong(view, indices, axis), toView(values, view.dtype));
    return x;
  },
);
