// Every op that reads or writes by index arrays describes its elements as a Selection.

import { dtypes, isInteger } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import {
  broadcastAll,
  broadcastsTo,
  checkRank,
  padShape,
  type Shape,
  sameShape,
  sizeOf,
} from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../../primitives/support/assign.js';
import { castTo, densify } from '../../primitives/support/copy.js';
import { allocate, emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import {
  fitValue,
  type IndexMode,
  resolveIndices,
  sumPositions,
  withoutRepeats,
} from './positions.js';

/** The operands that native/kernels/indexing/selection.h describes. */
export interface Selection {
  /** Of the selected elements. */
  readonly shape: Shape;
  /** The indexed axes, then one that broadcasts to each of `shape`. */
  readonly array: View;
  readonly positions: View;
  /** For messages. */
  readonly axis: number;
}

/** An index array and the axis that it indexes. */
export interface AxisIndex {
  readonly indices: View;
  readonly axis: number;
  /** The axis as the user counts it, for messages. */
  readonly label: number;
}

const GATHER = kernel('gather');
const SCATTER_UPDATE = kernel('scatterUpdate');
const MAX_SCALAR_ROW = 1024;

function positionsAlong(indices: View, size: number, mode: IndexMode, label: number): View {
  if (mode === 'raise' && indices.dtype === dtypes.int64 && indices.size > 0 && indices.isDense())
    return indices;
  const distinct = withoutRepeats(indices);
  // Gather and scatter check their positions, and count negative ones from the end.
  const isExact = isInteger(distinct.dtype) && distinct.dtype !== dtypes.uint64;
  if (mode === 'raise' && isExact) return densify(distinct, dtypes.int64);
  return resolveIndices(distinct, size, mode, label);
}

/** Distances in elements from the lowest address that the indexed axes reach. */
function offsetsAlong(view: View, indexed: readonly AxisIndex[], mode: IndexMode): View {
  const terms = indexed.map(({ indices, axis, label }) => {
    const size = view.shape[axis];
    const stride = view.strides[axis];
    const shift = stride < 0 && size > 1 ? (1 - size) * stride : 0;
    return resolveIndices(withoutRepeats(indices), size, mode, label, stride, shift);
  });
  return sumPositions(terms, broadcastAll(terms.map((term) => term.shape)));
}

function commonShape(indexed: readonly AxisIndex[]): Shape {
  const { shape: first } = indexed[0].indices;
  if (indexed.every(({ indices }) => sameShape(indices.shape, first))) return first;
  const shapes = indexed.map(({ indices }) => indices.shape);
  const rank = Math.max(...shapes.map((shape) => shape.length));
  const common = shapes
    .map((shape) => padShape(shape, rank))
    .reduce((a, b) => a.map((size, axis) => (size === 1 ? b[axis] : size)));
  if (!shapes.every((shape) => broadcastsTo(shape, common))) {
    const listed = shapes.map(showShape).join(', ');
    fail('ERR_ND_INDEX', `index arrays of shapes ${listed} do not broadcast`);
  }
  return common;
}

/** The indices are broadcast together, and their axes go at `place` among the other axes. */
export function select(
  view: View,
  indexed: readonly AxisIndex[],
  place: number,
  mode: IndexMode = 'raise',
): Selection {
  const indexShape = commonShape(indexed);
  checkRank(view.rank - indexed.length + indexShape.length);
  const [first] = indexed;
  const distinct =
    indexed.length === 1
      ? positionsAlong(first.indices, view.shape[first.axis], mode, first.label)
      : offsetsAlong(view, indexed, mode);

  const shape: number[] = [];
  const arrayShape = indexed.map(({ axis }) => view.shape[axis]);
  const arrayStrides = indexed.map(({ axis }) => view.strides[axis]);
  const spread: number[] = [];
  for (let axis = 0, kept = 0; axis <= view.rank; axis++) {
    if (indexed.some((index) => index.axis === axis)) continue;
    if (kept++ === place) {
      for (let each = 0; each < indexShape.length; each++) {
        shape.push(indexShape[each]);
        arrayShape.push(1);
        arrayStrides.push(0);
        spread.push(distinct.shape[each]);
      }
    }
    if (axis === view.rank) break;
    shape.push(view.shape[axis]);
    arrayShape.push(view.shape[axis]);
    arrayStrides.push(view.strides[axis]);
    spread.push(1);
  }
  return {
    shape,
    array: view.restride(arrayShape, arrayStrides),
    positions: spread.length === distinct.rank ? distinct : (distinct.reshape(spread) as View),
    axis: first.label,
  };
}

/** Whole slices, as `take` picks them. */
export function selectSlices(
  view: View,
  indices: View,
  axis: number,
  mode: IndexMode = 'raise',
  label: number = axis,
): Selection {
  if (indices.rank !== 1) return select(view, [{ indices, axis, label }], axis, mode);
  // A list of indices is the commonest case, and leaves every axis in its place.
  const { rank } = view;
  const positions = positionsAlong(indices, view.shape[axis], mode, label);
  if (rank === 1) {
    const array = view.restride([view.size, 1], [view.strides[0], 0]);
    return { shape: indices.shape, array, positions, axis: label };
  }
  const shape: number[] = new Array(rank);
  const spread: number[] = new Array(rank);
  const spreadStrides: number[] = new Array(rank);
  const arrayShape: number[] = new Array(rank + 1);
  const arrayStrides: number[] = new Array(rank + 1);
  arrayShape[0] = view.shape[axis];
  arrayStrides[0] = view.strides[axis];
  for (let each = 0; each < rank; each++) {
    shape[each] = each === axis ? indices.size : view.shape[each];
    spread[each] = each === axis ? positions.size : 1;
    spreadStrides[each] = 1;
    arrayShape[each + 1] = each === axis ? 1 : view.shape[each];
    arrayStrides[each + 1] = view.strides[each];
  }
  return {
    shape,
    array: view.restride(arrayShape, arrayStrides),
    positions: positions.restride(spread, spreadStrides),
    axis: label,
  };
}

/** Elements of each lane along `axis`, as `takeAlongAxis` picks them. */
export function selectInLanes(
  view: View,
  indices: View,
  axis: number,
  mode: IndexMode = 'raise',
): Selection {
  const lanes = view.shape.with(axis, 1);
  const shape = indices.shape.map((size, each) => (size === 1 ? lanes[each] : size));
  const shapes = (): string =>
    `${showShape(indices.shape)} and an array of ${showShape(view.shape)}`;
  if (indices.rank !== view.rank) {
    fail('ERR_ND_SHAPE', `indices of shape ${shapes()} must have the same rank`);
  }
  if (!broadcastsTo(lanes, shape)) {
    fail('ERR_ND_SHAPE', `indices of shape ${shapes()} do not broadcast outside axis ${axis}`);
  }
  return {
    shape,
    array: view.restride([view.shape[axis], ...lanes], [view.strides[axis], ...view.strides]),
    positions: positionsAlong(indices, view.shape[axis], mode, axis),
    axis,
  };
}

/** Copies the selected elements to `target`, which has their shape and dtype. */
export function gatherInto(target: View, selection: Selection, isNew: boolean): View {
  emit(GATHER, [target], [selection.array, selection.positions], [selection.axis, isNew ? 1 : 0]);
  return target;
}

/** A copy of the selected elements. */
export function gather(selection: Selection): View {
  return gatherInto(allocate(selection.shape, selection.array.dtype), selection, true);
}

/** Applies a scatter kernel to the selected elements and `values`, which are broadcast. */
export function scatterWith(combine: Kernel, selection: Selection, values: View): void {
  const { array, positions, shape, axis } = selection;
  const spread = sameShape(values.shape, shape)
    ? values
    : fitValue(values, shape).broadcastTo(shape);
  // The array is an input too, since what is not selected keeps its value.
  emit(combine, [array], [array, positions, spread], [axis]);
}

/** A scalar becomes a packed row, which is faster to copy than its elements one by one. */
function packValues(values: View, { shape, positions, array }: Selection): View {
  if (values.size === 1 && !sameShape(shape, positions.shape)) {
    const row = shape.slice(positions.shape.findLastIndex((size) => size !== 1) + 1);
    const length = sizeOf(row);
    if (length > 1 && length <= MAX_SCALAR_ROW) {
      return copyInto(allocate(row, array.dtype), values.restride([], []));
    }
  }
  return castTo(values, array.dtype);
}

/** Writes `values`, broadcast and cast, in C order: by default the last at an index wins. */
export function assignSelected(
  selection: Selection,
  values: View,
  combine: Kernel = SCATTER_UPDATE,
): void {
  const fitted = withoutRepeats(fitValue(values, selection.shape));
  scatterWith(combine, selection, packValues(fitted, selection));
}
