// Lowers the picks of a gather or a scatter to the strided operands that their kernels share.

import { dtypes, isInteger } from '../../core/dtype.js';
import { withoutRepeats } from '../../core/extent.js';
import { broadcastAll, type Shape, sizeOf, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { densify } from '../support/copy.js';
import {
  type IndexMode,
  RESOLVE_KERNEL,
  resolveIndices,
  sumPositions,
  unravel,
} from './indices.js';
import { type InLanes, type OnAxes, shapeInLanes, shapeOnAxes } from './picks.js';

/** The operands that native/kernels/indexing/selection.h describes. */
export interface Selection {
  /** The shape of the selected elements. */
  readonly shape: Shape;
  /** It has the indexed axes, and then one that broadcasts to each axis of `shape`. */
  readonly array: View;
  readonly positions: View;
  /** The axis that a message names. */
  readonly axis: number;
}

/** `inputs` are those of the primitive, so the index arrays start at `inputs[1]`. */
export type Select<A> = (x: View, inputs: readonly View[], picks: A) => Selection;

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
function offsetsAlong(x: View, inputs: readonly View[], picks: OnAxes, mode: IndexMode): View {
  const terms = picks.axes.map((axis, each) => {
    const size = x.shape[axis];
    const scale = x.strides[axis];
    const shift = scale < 0 && size > 1 ? (1 - size) * scale : 0;
    const distinct = withoutRepeats(inputs[1 + each]);
    const term = allocate(distinct.shape, dtypes.int64);
    emit(RESOLVE_KERNEL, [term], [distinct], {
      size,
      mode,
      axis: picks.labels[each],
      scale,
      shift,
    });
    return term;
  });
  return sumPositions(terms, broadcastAll(terms.map((term) => term.shape)));
}

/** A list of indices is the commonest case, and leaves every axis in its place. */
function selectByList(
  view: View,
  indices: View,
  axis: number,
  mode: IndexMode,
  label: number,
): Selection {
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

function selectByArrays(
  x: View,
  inputs: readonly View[],
  picks: OnAxes,
  mode: IndexMode,
): Selection {
  const { axes, place, labels } = picks;
  const shape = shapeOnAxes(x, inputs, picks);
  const distinct =
    axes.length === 1
      ? positionsAlong(inputs[1], x.shape[axes[0]], mode, labels[0])
      : offsetsAlong(x, inputs, picks, mode);

  const lead = axes.length;
  const arrayShape: number[] = new Array(lead + shape.length);
  const arrayStrides: number[] = new Array(lead + shape.length);
  const spread: number[] = new Array(shape.length);
  for (let each = 0; each < lead; each++) {
    arrayShape[each] = x.shape[axes[each]];
    arrayStrides[each] = x.strides[axes[each]];
  }
  for (let at = 0, axis = 0, passed = 0; at < shape.length; at++) {
    const isOfIndices = at >= place && at < place + distinct.rank;
    for (; passed < lead && axes[passed] === axis; passed++) axis++;
    arrayShape[lead + at] = isOfIndices ? 1 : x.shape[axis];
    arrayStrides[lead + at] = isOfIndices ? 0 : x.strides[axis++];
    spread[at] = isOfIndices ? distinct.shape[at - place] : 1;
  }
  return {
    shape,
    array: x.restride(arrayShape, arrayStrides),
    positions: spread.length === distinct.rank ? distinct : (distinct.reshape(spread) as View),
    axis: labels[0],
  };
}

/** One index array counts through several axes, which are merged if the strides allow it. */
function selectAcross(x: View, indices: View, { axes, place, mode, labels }: OnAxes): Selection {
  const isFlat = axes.length === x.rank;
  const first = isFlat ? 0 : axes[0];
  const sizes = isFlat ? x.shape : x.shape.slice(first, first + axes.length);
  const size = sizeOf(sizes);
  const merged = x.reshape(isFlat ? [size] : x.shape.toSpliced(first, axes.length, size));
  if (merged !== undefined) {
    return selectOnAxes(merged, [merged, indices], { axes: [first], place, mode, labels });
  }
  const positions = mode === 'resolved' ? indices : resolveIndices(indices, size, mode, labels[0]);
  const inputs = [x, ...unravel(positions, sizes)];
  return selectOnAxes(x, inputs, { axes, place, mode: 'raise', labels: axes });
}

export function selectOnAxes(x: View, inputs: readonly View[], picks: OnAxes): Selection {
  const { axes, place, labels } = picks;
  const first = inputs[1];
  if (labels.length !== axes.length) return selectAcross(x, first, picks);
  const mode = picks.mode === 'resolved' ? 'raise' : picks.mode;
  return axes.length === 1 && first.rank === 1 && place === axes[0]
    ? selectByList(x, first, place, mode, labels[0])
    : selectByArrays(x, inputs, picks, mode);
}

export function selectInLanes(x: View, inputs: readonly View[], picks: InLanes): Selection {
  const { axis, mode } = picks;
  const size = x.shape[axis];
  return {
    shape: shapeInLanes(x, inputs, picks),
    array: x.restride([size, ...withEntry(x.shape, axis, 1)], [x.strides[axis], ...x.strides]),
    positions: positionsAlong(inputs[1], size, mode, axis),
    axis,
  };
}
