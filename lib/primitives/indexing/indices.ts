// An index may have any real dtype and any value. A position is an int64 that lies within its axis.

import { dtypes } from '../../core/dtype.js';
import { type Order, type Shape, sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { ADD } from '../elementwise/common.js';
import { densify } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';
import { broadcasted, reshaped, sliced } from '../support/views.js';

/** `raise` counts negative indices from the end, and `nonNegative` refuses them. */
export type IndexMode = 'raise' | 'wrap' | 'clip' | 'nonNegative';

/** The label of indices that belong to no axis of an argument. */
export const NO_AXIS = -1;

interface Resolving {
  /** The size of the axis that is indexed. */
  readonly size: number;
  readonly mode: IndexMode;
  /** The axis that a message names. */
  readonly axis: number;
  /** What each position is multiplied by. */
  readonly scale: number;
}

/** It adds `shift` to each scaled position. */
export const RESOLVE_KERNEL = kernel<Resolving & { shift: number }>('resolveIndices');
const UNRAVEL_KERNEL = kernel<{ shape: Shape }>('unravelPositions');

/** The position that each index stands for, times `scale`. It throws for one that has none. */
const RESOLVE_INDICES = primitive<Resolving>({
  name: 'resolveIndices',
  writesTo: NO_OUT,
  result: (inputs) => ({ shape: inputs[0].shape, dtype: dtypes.int64 }),
  lower: (target, inputs, { size, mode, axis, scale }) =>
    emit(RESOLVE_KERNEL, [target], inputs, { size, mode, axis, scale, shift: 0 }),
});

/**
 * The coordinates in `shape` of positions that count in C order. The result has a row for each axis
 * and a column for each position, and `order` is its layout.
 */
export const UNRAVEL_POSITIONS = primitive<{ shape: Shape; order?: Order }>({
  name: 'unravelPositions',
  result: (inputs, { shape, order }) => ({
    shape: [shape.length, inputs[0].size],
    dtype: dtypes.int64,
    order,
  }),
  lower: (target, inputs, attributes) =>
    emit(UNRAVEL_KERNEL, [target], [densify(inputs[0])], attributes),
});

export function resolveIndices(
  indices: View,
  size: number,
  mode: IndexMode,
  label: number = NO_AXIS,
  scale = 1,
): View {
  return RESOLVE_INDICES([indices], { size, mode, axis: label, scale });
}

/** The sum of scaled positions, which must broadcast to `shape` and may be overwritten. */
export function sumPositions(terms: readonly View[], shape: Shape): View {
  const attributes = { dtype: dtypes.int64 };
  // Every step has the whole shape, so that all of them share one array, and fuse.
  return terms.reduce((sum, term) =>
    sameShape(sum.shape, shape)
      ? ADD([sum, term], attributes, sum)
      : ADD([broadcasted(sum, shape), term], attributes),
  );
}

/** The coordinates in `shape` of positions that count in C order, as an array for each axis. */
export function unravel(positions: View, shape: Shape): View[] {
  if (shape.length === 1) return [positions];
  const rows = UNRAVEL_POSITIONS([positions], { shape });
  return shape.map((_, axis) => reshaped(sliced(rows, 0, axis, 1), positions.shape));
}
