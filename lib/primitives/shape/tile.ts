import type { Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../support/assign.js';
import { ANY_OUT, primitive } from '../support/define.js';

/** Each axis of the target is split in two, and the source is broadcast along the outer half. */
function tileInto(target: View, source: View): void {
  const lead = target.rank - source.rank;
  const shape: number[] = [];
  const targetStrides: number[] = [];
  const sourceStrides: number[] = [];
  for (let axis = 0; axis < target.rank; axis++) {
    const size = axis < lead ? 1 : source.shape[axis - lead];
    const stride = target.strides[axis];
    shape.push(target.shape[axis] / size, size);
    targetStrides.push(stride * size, stride);
    sourceStrides.push(0, axis < lead ? 0 : source.strides[axis - lead]);
  }
  copyInto(target.restride(shape, targetStrides), source.restride(shape, sourceStrides));
}

/** The whole input, `reps` times along each axis. The shorter of its shape and `reps` gets leading ones. */
export const TILE = primitive<{ reps: Shape }>({
  name: 'tile',
  writesTo: ANY_OUT,
  result(inputs, { reps }) {
    const source = inputs[0];
    const shape: number[] = new Array(Math.max(reps.length, source.rank));
    for (let back = 1; back <= shape.length; back++) {
      shape[shape.length - back] = (reps.at(-back) ?? 1) * (source.shape.at(-back) ?? 1);
    }
    return { shape, dtype: source.dtype };
  },
  lower(target, inputs) {
    if (target.size > 0) tileInto(target, inputs[0]);
  },
});
