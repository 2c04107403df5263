import { dtypes } from '../../core/dtype.js';
import { widenHalf } from '../../core/promotion.js';
import { sizeOf, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { primitive } from '../support/define.js';
import { writePacked } from '../support/rows.js';
import type { Combine } from './accumulate.js';

export interface ReduceatAttributes {
  readonly axis: number;
  readonly combine: Combine;
}

const KERNEL = kernel<{ combine: Combine }>('reduceat');

/** A packed view as `[sheets, length, columns]`, where the length is that of `axis`. */
function asSheets(view: View, axis: number): View {
  const { shape } = view;
  const sizes = [sizeOf(shape.slice(0, axis)), shape[axis], sizeOf(shape.slice(axis + 1))];
  return view.reshape(sizes) as View;
}

/**
 * Reduces the range from each start to the next, or takes the one element if that is no later. The
 * second input is the starts: a list of positions along `axis`. The result has the first's dtype.
 */
export const REDUCEAT = primitive<ReduceatAttributes>({
  name: 'reduceat',
  result: ([{ shape, dtype }, starts], { axis }) => ({
    shape: withEntry(shape, axis, starts.size),
    dtype,
  }),
  lower(target, [source, starts], { axis, combine }) {
    if (target.size === 0) return;
    const isBool = source.dtype === dtypes.bool;
    const working = isBool ? dtypes.uint8 : widenHalf(source.dtype);
    const inputs = [asSheets(densify(source, working), axis), densify(starts)];
    // A sum of bools is their `or`, which must not wrap to 0.
    const parameters = { combine: isBool && combine === 'add' ? 'maximum' : combine } as const;
    const write = (packed: View): void =>
      emit(KERNEL, [asSheets(packed, axis)], inputs, parameters);
    writePacked(target, write, working);
  },
});
