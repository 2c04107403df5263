// An array with updates applied to the elements that a gather would read. The inputs are the array,
// its indices and the updates, which are cast and broadcast to those elements as `fitValue` allows.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { withoutRepeats } from '../../core/extent.js';
import { widenHalf } from '../../core/promotion.js';
import { sameShape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { castTo } from '../support/copy.js';
import type { Apply } from '../support/primitive.js';
import { fitValue } from './fit-value.js';
import { updatePrimitive } from './in-place.js';
import { type InLanes, type OnAxes, onAxis, type SliceOptions } from './picks.js';
import { scatterSpan } from './scatter-span.js';
import { type Select, type Selection, selectInLanes, selectOnAxes } from './selection.js';

/** How an update meets the element that is there. Repeated indices apply in C order. */
export type Combine = 'update' | 'add' | 'multiply' | 'min' | 'max';

const KERNELS: Readonly<Record<Combine, Kernel<{ axis: number }>>> = {
  update: kernel('scatterUpdate', scatterSpan),
  add: kernel('scatterAdd', scatterSpan),
  multiply: kernel('scatterMultiply', scatterSpan),
  min: kernel('scatterMin', scatterSpan),
  max: kernel('scatterMax', scatterSpan),
};

const MAX_SCALAR_ROW = 1024;

/** The kernels of float64 sums and products widen float32 as they read it. */
function dtypeToRead(updates: DTypeInfo, array: DTypeInfo, combine: Combine): DTypeInfo {
  const widens = array === dtypes.float64 && (combine === 'add' || combine === 'multiply');
  return widens && widenHalf(updates) === dtypes.float32 ? dtypes.float32 : array;
}

/** A scalar becomes a packed row, which is faster to copy than its elements one by one. */
function packUpdates(
  updates: View,
  { shape, positions, array }: Selection,
  combine: Combine,
): View {
  if (updates.size === 1 && !sameShape(shape, positions.shape)) {
    const row = shape.slice(positions.shape.findLastIndex((size) => size !== 1) + 1);
    const length = sizeOf(row);
    if (length > 1 && length <= MAX_SCALAR_ROW) {
      return copyInto(allocate(row, array.dtype), updates.restride([], []));
    }
  }
  return castTo(updates, dtypeToRead(updates.dtype, array.dtype, combine));
}

function scattering<A>(name: string, select: Select<A>): Apply<{ picks: A; combine: Combine }> {
  return updatePrimitive({
    name,
    update(target, inputs, { picks, combine }) {
      const selection = select(target, inputs, picks);
      const { array, positions, shape } = selection;
      const distinct = withoutRepeats(fitValue(inputs[inputs.length - 1], shape));
      const packed = packUpdates(distinct, selection, combine);
      const spread = sameShape(packed.shape, shape) ? packed : packed.broadcastTo(shape);
      // The array is an input too, since what is not selected keeps its value.
      emit(KERNELS[combine], [array], [array, positions, spread], { axis: selection.axis });
    },
  });
}

/** Updates the slices at the indices, which run along the given axes. */
export const SCATTER = scattering<OnAxes>('scatter', selectOnAxes);

/** Updates the elements of each lane at that lane's indices. */
export const SCATTER_IN_LANES = scattering<InLanes>('scatterInLanes', selectInLanes);

/** A `SCATTER` that replaces elements in place. The last value at an index wins. */
export function putAt(inputs: readonly View[], picks: OnAxes): View {
  return SCATTER(inputs, { picks, combine: 'update' }, inputs[0]);
}

/** Writes `values` in place, where `takeSlices` would read. */
export function putSlices(
  target: View,
  indices: View,
  values: View,
  axis: number,
  options?: SliceOptions,
): View {
  return putAt([target, indices, values], onAxis(axis, options));
}

/** Writes `values` in place, where `GATHER_IN_LANES` would read. */
export function putInLanes(target: View, indices: View, values: View, picks: InLanes): View {
  return SCATTER_IN_LANES([target, indices, values], { picks, combine: 'update' }, target);
}
