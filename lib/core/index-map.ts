// Fusion computes a temporary's elements where they are read. A reader may see the temporary
// transposed, sliced or reshaped, so the same change must be made to the arrays it came from.

import { axesByStride } from './extent.js';
import { asPlainInteger } from './shape.js';
import type { View } from './view.js';

interface Axis {
  size: number;
  /** In the temporary. */
  readonly stride: number;
  readonly sourceStrides: readonly number[];
  /** The lowest and highest index that the reader reaches. */
  low: number;
  high: number;
}

/** The temporary's axes, outermost first, merged wherever every source allows. */
function mergedAxes(written: View, sources: readonly View[]): Axis[] {
  const axes: Axis[] = [];
  for (const axis of axesByStride(written).reverse()) {
    const sourceStrides = sources.map((source) => source.strides[axis]);
    const inner = axes.at(0);
    const size = written.shape[axis];
    if (
      inner?.sourceStrides.every((stride, index) => stride * inner.size === sourceStrides[index])
    ) {
      inner.size *= size;
    } else {
      axes.unshift({ size, stride: written.strides[axis], sourceStrides, low: 0, high: 0 });
    }
  }
  return axes;
}

/**
 * `written` covers a temporary, and is computed elementwise from `inputs`. Returns the views of
 * those inputs that give the elements of `read`, or nothing if strides cannot express them.
 */
export function viewsBehind(
  read: View,
  written: View,
  inputs: readonly View[],
): View[] | undefined {
  // After `view`, a reader may take the bytes as another dtype, or pair up other complex parts.
  if (read.dtype !== written.dtype || read.offset % read.dtype.itemSize !== 0) return undefined;
  const sources = inputs.map((input) => input.broadcastTo(written.shape));
  const axes = mergedAxes(written, sources);

  const skips = sources.map(() => 0);
  let rest = read.offset / read.dtype.itemSize;
  for (const axis of axes) {
    axis.low = axis.high = Math.floor(rest / axis.stride);
    rest -= axis.low * axis.stride;
    axis.sourceStrides.forEach((stride, index) => {
      skips[index] += axis.low * stride;
    });
  }

  const strides = sources.map(() => read.shape.map(() => 0));
  for (let along = 0; along < read.rank; along++) {
    if (read.shape[along] === 1 || read.strides[along] === 0) continue;
    const axis = axes.find(({ stride }) => read.strides[along] % stride === 0) as Axis;
    const step = read.strides[along] / axis.stride;
    axis[step < 0 ? 'low' : 'high'] += step * (read.shape[along] - 1);
    // Running off the end of an axis would carry into the next, where the sources differ.
    if (axis.low < 0 || axis.high >= axis.size) return undefined;
    axis.sourceStrides.forEach((stride, index) => {
      strides[index][along] = asPlainInteger(step * stride);
    });
  }
  return sources.map((source, index) => source.restride(read.shape, strides[index], skips[index]));
}
