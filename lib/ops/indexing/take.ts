import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { GATHER, GATHER_IN_LANES } from '../../primitives/indexing/gather.js';
import { type InLanes, onAllAxes } from '../../primitives/indexing/picks.js';
import { putAt, putInLanes } from '../../primitives/indexing/scatter.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis, toChoice } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut, writableViewOf } from '../support/output.js';
import { onAxisOrFlat, PUBLIC_MODES, type PublicMode, toIndexArray } from './positions.js';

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
    const inputs = [view, toIndexArray(indices, 'indices')];
    return resultOf(out, GATHER(inputs, onAxisOrFlat(view, axis, chosen), toOut(out)));
  },
);

/** The lanes that `indices` run along, or none if they index the flat array. */
function toLanes(view: View, indices: View, axis: unknown): InLanes | undefined {
  if (axis !== null) return { axis: toAxis(axis, view.rank), mode: 'raise' };
  if (indices.rank === 1) return undefined;
  const shape = showShape(indices.shape);
  return fail('ERR_ND_SHAPE', `with axis: null, indices must be flat, got ${shape}`);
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
    const { axis = -1, out } = readOptions(options, ['axis', 'out']);
    const view = toView(x);
    const picks = toIndexArray(indices, 'indices');
    const lanes = toLanes(view, picks, axis);
    if (lanes !== undefined)
      return resultOf(out, GATHER_IN_LANES([view, picks], lanes, toOut(out)));
    return resultOf(out, GATHER([view, picks], onAllAxes(view.rank), toOut(out)));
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
    const picks = toIndexArray(indices, 'indices');
    const lanes = toLanes(view, picks, axis);
    const updates = toView(values, view.dtype);
    if (lanes !== undefined) putInLanes(view, picks, updates, lanes);
    else putAt([view, picks, updates], onAllAxes(view.rank));
    return x;
  },
);
