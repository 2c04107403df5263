// An array's elements in C order, over and over. It must have at least one.

import type { View } from '../../core/view.js';
import { CONCATENATE_FLAT } from '../../primitives/shape/concatenate.js';
import { broadcasted, reshaped, sliced } from '../../primitives/support/views.js';

/** The first `count` of them, as a list in new memory. */
export function cycledCopy(source: View, count: number): View {
  const { size, dtype } = source;
  const list = reshaped(source, [size]);
  const rounds = broadcasted(list, [Math.floor(count / size), size]);
  return CONCATENATE_FLAT([rounds, sliced(list, 0, 0, count % size)], { dtype });
}

/** The same list, only to be read, and so a view where it can be one. */
export function cycled(source: View, count: number): View {
  const { size } = source;
  if (size === 1) return broadcasted(reshaped(source, []), [count]);
  return size < count ? cycledCopy(source, count) : sliced(reshaped(source, [size]), 0, 0, count);
}
