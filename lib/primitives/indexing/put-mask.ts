import { padShape, range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { choose } from '../elementwise/common.js';
import { cropToMask } from './crop-to-mask.js';
import { fitValue } from './fit-value.js';
import { updatePrimitive } from './in-place.js';
import { maskPositions } from './mask.js';
import { onMaskedAxes } from './picks.js';
import { putAt } from './scatter.js';

interface MaskedAxes {
  /** The mask covers as many axes as it has, from this one on. */
  readonly axis: number;
  /** Where the axis that lists what the mask selects goes among the other axes. */
  readonly place: number;
}

/** Writes a value that is the same for everything selected. It needs no count, so it can be recorded. */
function blend(target: View, mask: View, value: View, { axis, place }: MaskedAxes): void {
  let spread = value;
  if (value.rank > 0) {
    const maskAxes = range(mask.rank).map((each) => axis + each);
    const shape = target.withoutAxes(maskAxes).shape.toSpliced(place, 0, 1);
    const fitted = fitValue(value, shape);
    spread = (fitted.reshape(padShape(fitted.shape, shape.length)) as View)
      .withoutAxes([place])
      .withNewAxes(maskAxes);
  }
  const isLast = axis + mask.rank === target.rank;
  const flags = isLast ? mask : mask.withNewAxes(range(target.rank - axis).slice(mask.rank));
  choose(flags, spread, target, target.dtype, target);
}

function put(target: View, inputs: readonly View[], axes: MaskedAxes, mayBlend: boolean): void {
  const { axis, place } = axes;
  const mask = inputs[1];
  const values = inputs[2];
  const selectedRank = target.rank - mask.rank + 1;
  const isSameForAll = values.rank === 0 || (values.shape.at(place - selectedRank) ?? 1) === 1;
  if (isSameForAll && mayBlend) blend(target, mask, values, axes);
  else putAt([target, maskPositions(mask), values], onMaskedAxes(mask.rank, axis, place));
}

/**
 * An array with values assigned where a mask is true, as in NumPy's `x[:, mask] = values`. The inputs
 * are the array, the mask and the values, which are cast and broadcast as those of a scatter are.
 */
export const PUT_MASK = updatePrimitive<MaskedAxes>({
  name: 'putMask',
  update: (target, inputs, attributes) => put(target, inputs, attributes, true),
  shortcut(target, inputs, attributes) {
    // Blending rewrites every element, which is slow for a few long rows, and could undo another
    // thread's write to shared memory.
    const mayBlend = inputs[1].size === target.size && !target.storage.isShared;
    if (mayBlend && target.storage.isClaimed) {
      // It would also count as a write to whatever a job is reading.
      const [part, mask] = cropToMask(target, inputs[1], attributes.axis);
      put(part, [part, mask, inputs[2]], attributes, true);
    } else put(target, inputs, attributes, mayBlend);
  },
});
