// Writes that take each chosen element from the same place in another array.

import type { View } from '../../core/view.js';
import { seam } from '../../runtime/emit.js';
import { choose } from '../elementwise/common.js';
import { scalarView } from '../support/constants.js';
import { checkOut } from '../support/define.js';
import { broadcasted, reshaped } from '../support/views.js';
import { maskValues } from './mask.js';
import { PUT_MASK } from './put-mask.js';

/** Copies `source` into `target` where `mask` is true. Both broadcast to the target's shape. */
export function copyWhere(target: View, mask: View, source: View): View {
  const { shape, dtype, storage } = target;
  const flags = broadcasted(mask, shape);
  const assign = (values: View): View =>
    PUT_MASK([target, flags, values], { axis: 0, place: 0 }, target);
  if (source.size === 1) return assign(reshaped(source, []));
  // Blending rewrites every element, which could undo another thread's write. A recording must
  // blend all the same, since it cannot count the mask.
  if (storage.isShared && storage.hasValues() && seam.recorder === undefined) {
    return assign(maskValues(flags, broadcasted(source, shape)));
  }
  return choose(flags, source, target, dtype, target);
}

/** `values` where the mask is true. Elsewhere `out` keeps its elements, and a new array has zeros. */
export function writeWhere(mask: View, values: View, out: View | undefined): View {
  if (out === undefined) return choose(mask, values, scalarView(0, values.dtype));
  checkOut(out, values);
  return copyWhere(out, mask, values);
}
