import type { View } from '../../core/view.js';
import { viewPrimitive } from '../support/define.js';

/**
 * The view that keeps the axes `kept`, which ascend, and fixes the others. `index` counts over
 * those others in C order, and is in range.
 */
const TENSOR_ALONG_DIMENSION = viewPrimitive<{ kept: readonly number[]; index: number }>({
  name: 'tensorAlongDimension',
  lower(x, { kept, index }) {
    const shape: number[] = new Array(kept.length);
    const strides: number[] = new Array(kept.length);
    let left = kept.length;
    let rest = index;
    let skip = 0;
    for (let axis = x.rank - 1; axis >= 0; axis--) {
      if (left > 0 && kept[left - 1] === axis) {
        shape[--left] = x.shape[axis];
        strides[left] = x.strides[axis];
      } else {
        const position = rest % x.shape[axis];
        skip += position * x.strides[axis];
        rest = (rest - position) / x.shape[axis];
      }
    }
    return x.restride(shape, strides, skip);
  },
});

export function tensorAlong(x: View, kept: readonly number[], index: number): View {
  return TENSOR_ALONG_DIMENSION(x, { kept, index });
}

/** The number of tensors that keep the axes `kept`. */
export function countTensors({ shape }: View, kept: readonly number[]): number {
  let count = 1;
  for (let axis = 0; axis < shape.length; axis++) if (!kept.includes(axis)) count *= shape[axis];
  return count;
}
