import type { Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../support/assign.js';
import { ANY_OUT, primitive } from '../support/define.js';

/** Each axis of the target is split in two, and the source is broadcast along the outer half. */
function tileInto(target: View, source: View): void {
  const lead = target.rank - source.rank;
  const shape: number[] = new Array(2 * target.rank);
  const targetStrides: number[] = new Array(shape.length);
  const sourceStrides: number[] = new Array(shape.length);
  for (let axis = 0; axis < target.rank; axis++) {
    const size = axis < lead ? 1 : source.shape[axis - lead];
    const outer = 2 * axis;
    const inner = outer + 1;
    shape[outer] = target.shape[axis] / size;
    shape[inner] = size;
    targetStrides[outer] = target.strides[axis] * size;
    targetStrides[inner] = target.strides[axis];
    sourceStrides[outer] = 0;
    sourceStrides[inner] = axis < lead ? 0 : source.strides[axis - lead];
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
