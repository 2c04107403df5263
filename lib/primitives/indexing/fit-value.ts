import { broadcastsTo, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { broadcasted, withoutAxes } from '../support/views.js';

/**
 * A value to assign to elements of that shape, or an error if it does not broadcast to them. As in
 * NumPy, it may have extra leading axes of size 1, which are dropped.
 */
export function fitValue(value: View, shape: Shape): View {
  let fitted = value;
  while (fitted.rank > shape.length && fitted.shape[0] === 1) fitted = withoutAxes(fitted, [0]);
  // Broadcasting is what reports a misfit.
  return broadcastsTo(fitted.shape, shape) ? fitted : broadcasted(fitted, shape);
}
