// Slices by index arrays, in two steps.

import type { DType } from '../../../types/dtype.js';
import type { NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { takeSlices } from '../../primitives/indexing/gather.js';
import type { IndexMode } from '../../primitives/indexing/indices.js';
import type { SliceOptions } from '../../primitives/indexing/picks.js';
import { putSlices } from '../../primitives/indexing/scatter.js';
import { resultOf, toOut } from '../support/output.js';

type Slices = [x: View, indices: View, axis: number, options: SliceOptions];

export function selectSlices(
  x: View,
  indices: View,
  axis: number,
  mode: IndexMode = 'raise',
  label: number = axis,
): Slices {
  return [x, indices, axis, { mode, label }];
}

export function gather(slices: Slices): View {
  return takeSlices(...slices);
}

export function gatherResult<D extends DType>(slices: Slices, out: unknown): NDArray<D> {
  return resultOf(out, takeSlices(...slices, toOut(out)));
}

export function assignSelected([x, indices, axis, options]: Slices, values: View): void {
  putSlices(x, indices, values, axis, options);
}
