import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { sameShape, withEntry, wrapIndex } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { rampView } from '../../primitives/creation/ranges.js';
import { EQUAL } from '../../primitives/elementwise/common.js';
import { resolveSlice } from '../../primitives/indexing/basic-index.js';
import { fitValue } from '../../primitives/indexing/fit-value.js';
import { takeSlices } from '../../primitives/indexing/gather.js';
import { NO_AXIS } from '../../primitives/indexing/indices.js';
import { maskPositions } from '../../primitives/indexing/mask.js';
import { putSlices } from '../../primitives/indexing/scatter.js';
import { CONCATENATE } from '../../primitives/shape/concatenate.js';
import { INSERT_POSITIONS } from '../../primitives/shape/source-positions.js';
import { scalarView } from '../../primitives/support/constants.js';
import { FILL } from '../../primitives/support/copy.js';
import { broadcasted, sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { parseIndex } from '../indexing/parse-index.js';
import { requireIndicesOrMask } from '../indexing/positions.js';
import { readOptions, toInteger, toList, unwrapScalar } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { withRank } from './at-least.js';
import { withAxesMoved } from './reorder.js';
import { alongOrFlat } from './repeat.js';

export interface EditOptions {
  /** The axis to work along. `null` flattens the array first. @default null */
  axis?: number | null;
}

/** An index array, a mask, or the indices that a slice such as `'::2'` picks from `size`. */
function toPlaces(value: unknown, size: number): View {
  if (typeof value !== 'string') return requireIndicesOrMask(toView(value));
  const [slice, ...others] = parseIndex(value);
  if (typeof slice !== 'object' || slice === null || others.length > 0) {
    fail('ERR_ND_INDEX', `${show(value)} is not one slice`);
  }
  const [first, length] = resolveSlice(slice, size);
  return rampView(length, first, length > 1 ? slice.step : 0, dtypes.int64);
}

/** A copy of `source` in which `removed` slices from `start` on give way to those of `added`. */
function splice(source: View, axis: number, start: number, removed: number, added?: View): View {
  const kept = source.shape[axis] - start - removed;
  const before = sliced(source, axis, 0, start);
  const after = sliced(source, axis, start + removed, kept);
  const parts = added === undefined ? [before, after] : [before, added, after];
  return CONCATENATE(parts, { axis, dtype: source.dtype });
}

function slicesToInsert(source: View, axis: number, places: View, values: View): View {
  let slices = values;
  let count = places.size;
  if (count === 1) {
    // At one place go as many slices as there are, along the first axis if the index is a scalar.
    slices = withRank(values, source.rank);
    if (places.rank === 0) slices = withAxesMoved(slices, [0], [axis]);
    count = slices.shape[axis];
  }
  const shape = withEntry(source.shape, axis, count);
  return broadcasted(fitValue(slices, shape), shape);
}

/**
 * A copy with `values` inserted before the given indices, which count in the original. They may be
 * an integer, a list, a slice such as `'::2'`, or a mask.
 * @example nd.insert([1, 2, 3], [1, 3], [8, 9]) // => [1, 8, 2, 3, 9]
 * nd.insert([[1, 2], [3, 4]], 1, 0, { axis: 1 }) // => [[1, 0, 2], [3, 0, 4]]
 */
export const insert = op(
  'insert',
  <X extends ArrayLike>(
    x: X,
    indices: ArrayLike | string,
    values: ArrayLike,
    options?: EditOptions,
  ): NDArray<DTypeOf<X>> => {
    const { axis: along = null } = readOptions(options, ['axis']);
    const [source, axis] = alongOrFlat(toView(x), along);
    const size = source.shape[axis];
    const given = toPlaces(indices, size);
    if (given.rank > 1 || (given.rank === 0 && given.dtype === dtypes.bool)) {
      fail('ERR_ND_SHAPE', `indices must be flat, got shape ${showShape(given.shape)}`);
    }
    const places = given.dtype === dtypes.bool ? maskPositions(given) : given;
    const added = slicesToInsert(source, axis, places, toView(values, source.dtype));
    if (typeof indices === 'number') {
      const index = toInteger(indices, 'an index');
      return wrap(splice(source, axis, index === size ? size : wrapIndex(index, size), 0, added));
    }
    const positions = INSERT_POSITIONS([broadcasted(places, [added.shape[axis]])], { size });
    const joined = CONCATENATE([source, added], { axis, dtype: source.dtype });
    return wrap(takeSlices(joined, positions, axis));
  },
);

/** Accepts and refuses what an index array does. */
function toPlace(value: unknown, size: number): number {
  const index = Number(unwrapScalar(value));
  if (!Number.isInteger(index)) fail('ERR_ND_INDEX', `index ${index} is not a whole number`);
  return wrapIndex(index, size);
}

/** How many slices go, where the argument tells without a look at an array's values. */
function countDeleted(indices: unknown, places: View, keeps: View): number | undefined {
  const { size } = keeps;
  if (typeof indices === 'string') return places.size;
  if (places.dtype === dtypes.bool) return undefined;
  if (places.size <= 1) return Math.min(places.size, size);
  // Flags that have values are counted faster than a list is searched for repeated indices.
  if (keeps.storage.hasValues() || !Array.isArray(indices)) return undefined;
  return new Set(toList(indices.flat(places.rank), 'indices', (index) => toPlace(index, size)))
    .size;
}

function flagsToKeep(places: View, size: number): View {
  const dtype = dtypes.bool;
  const no = scalarView(false, dtype);
  if (places.dtype !== dtype) {
    const keeps = FILL([scalarView(true, dtype)], { shape: [size], dtype });
    putSlices(keeps, places, no, 0, { label: NO_AXIS });
    return keeps;
  }
  if (!sameShape(places.shape, [size])) {
    fail('ERR_ND_INDEX', `a mask of shape ${showShape(places.shape)} does not match size ${size}`);
  }
  return EQUAL([places, no], { dtype });
}

/**
 * A copy without the elements, or the slices along `axis`, at the given indices. They may be an
 * integer, a list, a slice such as `'::2'`, or a mask.
 * @example nd.delete([1, 2, 3, 4], [0, -1]) // => [2, 3]
 */
const deleteAt = op(
  'delete',
  <X extends ArrayLike>(
    x: X,
    indices: ArrayLike | string,
    options?: EditOptions,
  ): NDArray<DTypeOf<X>> => {
    const { axis: along = null } = readOptions(options, ['axis']);
    const [source, axis] = alongOrFlat(toView(x), along);
    const size = source.shape[axis];
    if (typeof indices === 'number') {
      return wrap(splice(source, axis, wrapIndex(toInteger(indices, 'an index'), size), 1));
    }
    const places = toPlaces(indices, size);
    const keeps = flagsToKeep(places, size);
    const deleted = countDeleted(indices, places, keeps);
    const kept = maskPositions(keeps, deleted === undefined ? undefined : size - deleted);
    return wrap(takeSlices(source, kept, axis));
  },
);

export { deleteAt as delete };
