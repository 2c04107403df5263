// The two ways in which index arrays pick elements. Each has a gather and a scatter, whose
// inputs start with the array and then its index arrays.

import { fail, showShape } from '../../core/errors.js';
import {
  broadcastsTo,
  checkRank,
  padShape,
  range,
  type Shape,
  sameShape,
  withEntry,
} from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { type IndexMode, NO_AXIS } from './indices.js';

/**
 * There is an index array for each of `axes`, and they are broadcast together, as in NumPy's
 * advanced indexing. Or one index array counts in C order through all of `axes`, which must then be
 * adjacent.
 */
export interface OnAxes {
  /** In ascending order. */
  readonly axes: readonly number[];
  /** Where the index arrays' axes go among the axes that are not indexed. */
  readonly place: number;
  /** `resolved` says that one index array holds positions, which need no check. */
  readonly mode: IndexMode | 'resolved';
  /** For each index array, the axis that a message names. */
  readonly labels: readonly number[];
}

/** Each lane along `axis` has its own indices, as in `takeAlongAxis`. */
export interface InLanes {
  readonly axis: number;
  readonly mode: IndexMode;
}

export interface SliceOptions {
  /** `raise` by default. */
  readonly mode?: IndexMode;
  /** The axis that a message names; the one that is indexed by default. */
  readonly label?: number;
}

/** Picks whole slices along `axis`, as `take` does. */
export function onAxis(axis: number, options?: SliceOptions): OnAxes {
  const labels = [options?.label ?? axis];
  return { axes: [axis], place: axis, mode: options?.mode ?? 'raise', labels };
}

/** Picks elements by their place in C order. */
export function onAllAxes(rank: number, mode: IndexMode = 'raise'): OnAxes {
  return { axes: range(rank), place: 0, mode, labels: [NO_AXIS] };
}

/** Picks by the positions of a mask of that rank, which covers the axes from `axis` on. */
export function onMaskedAxes(rank: number, axis: number, place: number): OnAxes {
  const axes = range(rank).map((each) => axis + each);
  return { axes, place, mode: 'resolved', labels: [NO_AXIS] };
}

/** The shape that the `count` index arrays among `inputs` broadcast to. */
function commonShape(inputs: readonly View[], count: number): Shape {
  const { shape: first } = inputs[1];
  let alike = 1;
  while (alike < count && sameShape(inputs[1 + alike].shape, first)) alike++;
  if (alike === count) return first;
  const shapes = inputs.slice(1, 1 + count).map(({ shape }) => shape);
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

/** The shape of the elements that are picked. */
export function shapeOnAxes(x: View, inputs: readonly View[], picks: OnAxes): Shape {
  const { axes, place, labels } = picks;
  const common = commonShape(inputs, labels.length);
  const rank = x.rank - axes.length + common.length;
  checkRank(rank);
  const shape: number[] = new Array(rank);
  for (let at = 0, axis = 0; at < rank; at++) {
    if (at >= place && at < place + common.length) shape[at] = common[at - place];
    else {
      while (axes.includes(axis)) axis++;
      shape[at] = x.shape[axis++];
    }
  }
  return shape;
}

/** The shape of the elements that are picked. */
export function shapeInLanes(x: View, inputs: readonly View[], { axis }: InLanes): Shape {
  const indices = inputs[1];
  const lanes = withEntry(x.shape, axis, 1);
  const shape = indices.shape.map((size, each) => (size === 1 ? lanes[each] : size));
  const shapes = (): string => `${showShape(indices.shape)} and an array of ${showShape(x.shape)}`;
  if (indices.rank !== x.rank) {
    fail('ERR_ND_SHAPE', `indices of shape ${shapes()} must have the same rank`);
  }
  if (!broadcastsTo(lanes, shape)) {
    fail('ERR_ND_SHAPE', `indices of shape ${shapes()} do not broadcast outside axis ${axis}`);
  }
  return shape;
}
