// Copies of the elements that index arrays pick. The inputs are the array and then its indices.

import type { Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitive } from '../support/define.js';
import type { Apply } from '../support/primitive.js';
import {
  type InLanes,
  type OnAxes,
  onAxis,
  type SliceOptions,
  shapeInLanes,
  shapeOnAxes,
} from './picks.js';
import { type Select, type Selection, selectInLanes, selectOnAxes } from './selection.js';

const KERNEL = kernel<{ axis: number; isNew: boolean }>('gather');

/** A bad index may leave a new target half written, which saves a pass to check the indices. */
function gatherInto(target: View, { array, positions, axis }: Selection, isNew: boolean): View {
  emit(KERNEL, [target], [array, positions], { axis, isNew });
  return target;
}

function gathering<A>(
  name: string,
  shapeOf: (x: View, inputs: readonly View[], picks: A) => Shape,
  select: Select<A>,
): Apply<A> {
  return primitive<A>({
    name,
    result: (inputs, picks) => ({
      shape: shapeOf(inputs[0], inputs, picks),
      dtype: inputs[0].dtype,
    }),
    // A target without values is only recorded, and nobody sees it if the program fails.
    lower: (target, inputs, picks) =>
      gatherInto(target, select(inputs[0], inputs, picks), !target.storage.hasValues()),
    shortcut(inputs, picks, out) {
      if (out !== undefined) return undefined;
      const selection = select(inputs[0], inputs, picks);
      return gatherInto(allocate(selection.shape, inputs[0].dtype), selection, true);
    },
  });
}

/** The slices at the indices, which run along the given axes. */
export const GATHER = gathering<OnAxes>('gather', shapeOnAxes, selectOnAxes);

/** The elements of each lane at that lane's indices. */
export const GATHER_IN_LANES = gathering<InLanes>('gatherInLanes', shapeInLanes, selectInLanes);

/** The slices along `axis` at `indices`, whose shape replaces that axis. */
export function takeSlices(
  x: View,
  indices: View,
  axis: number,
  options?: SliceOptions,
  out?: View,
): View {
  return GATHER([x, indices], onAxis(axis, options), out);
}
