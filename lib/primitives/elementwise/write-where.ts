import type { View } from '../../core/view.js';
import { scalarView } from '../support/constants.js';
import { checkOut } from '../support/define.js';
import { choose } from './common.js';

/** `values` where the mask is true. Elsewhere `out` keeps its elements, and a new array has zeros. */
export function writeWhere(mask: View, values: View, out: View | undefined): View {
  if (out === undefined) return choose(mask, values, scalarView(0, values.dtype));
  checkOut(out, values);
  return choose(mask, values, out, out.dtype, out);
}
