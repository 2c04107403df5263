// Index arrays, as the user gives them and as checked int64 positions.

import { dtypes } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { broadcastsTo, type Shape, sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { KernelFamily, kernel } from '../../runtime/kernel.js';
import { toView } from '../support/convert.js';

/** In the order of Mode in native/kernels/indexing/indices.cpp. */
const INDEX_MODES = ['raise', 'wrap', 'clip', 'nonNegative'] as const;

/** `raise` counts negative indices from the end, and `nonNegative` refuses them. */
export type IndexMode = (typeof INDEX_MODES)[number];

export const PUBLIC_MODES = ['raise', 'wrap', 'clip'] as const;
export type PublicMode = (typeof PUBLIC_MODES)[number];

/** For messages about indices that belong to no axis of an argument. */
export const NO_AXIS = -1;

const RESOLVE = kernel('resolveIndices');
const UNRAVEL = kernel('unravelPositions');
const ADD = new KernelFamily('add', 2);

export function requireIndicesOrMask(view: View): View {
  if (view.dtype.kind !== 'complex') return view;
  return fail('ERR_ND_DTYPE', `an index array must hold integers or bools, got ${view.dtype.name}`);
}

export function toIndexArray(value: unknown, what: string): View {
  const view = toView(value);
  if (view.dtype.kind === 'bool' || view.dtype.kind === 'complex') {
    fail('ERR_ND_DTYPE', `${what} must be integers, got ${view.dtype.name}`);
  }
  return view;
}

/** Cuts each broadcast axis to size 1, so that no index is resolved twice. */
export function withoutRepeats(view: View): View {
  if ((view.size > 0 && view.isDense()) || !view.strides.includes(0)) return view;
  const shape = view.shape.map((size, axis) => (view.strides[axis] === 0 && size > 1 ? 1 : size));
  return view.restride(shape, view.strides);
}

/** A new array of `position * scale + shift`, for indices into an axis of `size`. */
export function resolveIndices(
  indices: View,
  size: number,
  mode: IndexMode,
  axis: number = NO_AXIS,
  scale = 1,
  shift = 0,
): View {
  const positions = allocate(indices.shape, dtypes.int64);
  emit(RESOLVE, [positions], [indices], [size, axis, INDEX_MODES.indexOf(mode), scale, shift]);
  return positions;
}

/** The sum of results of `resolveIndices`, which it may overwrite. They must broadcast to `shape`. */
export function sumPositions(terms: readonly View[], shape: Shape): View {
  return terms.reduce((sum, term) => {
    const target = sameShape(sum.shape, shape) ? sum : allocate(shape, dtypes.int64);
    emit(ADD.get(dtypes.int64), [target], [sum, term]);
    return target;
  });
}

/** Writes the coordinates in `shape` of packed flat positions to the columns of `target`. */
export function unravelInto(target: View, positions: View, shape: Shape): View {
  emit(UNRAVEL, [target], [positions], shape);
  return target;
}

/** The coordinates in `shape` of packed flat positions: an array for each axis. */
export function unravel(positions: View, shape: Shape): View[] {
  if (shape.length === 1) return [positions];
  const rows = allocate([shape.length, positions.size], dtypes.int64);
  unravelInto(rows, positions, shape);
  return shape.map((_, axis) => rows.slice(0, axis, 1).reshape(positions.shape) as View);
}

/** As in NumPy, a value to assign may have extra leading axes of size 1. */
export function fitValue(value: View, shape: Shape): View {
  let fitted = value;
  while (fitted.rank > shape.length && fitted.shape[0] === 1) fitted = fitted.withoutAxes([0]);
  // Broadcasting is what reports a misfit.
  return broadcastsTo(fitted.shape, shape) ? fitted : fitted.broadcastTo(shape);
}
