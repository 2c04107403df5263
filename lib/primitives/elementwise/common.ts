// The elementwise primitives that other ops are composed of.

import { dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { elementwise } from './define.js';

export const ADD = elementwise('add');
export const SUBTRACT = elementwise('subtract');
export const MULTIPLY = elementwise('multiply');
export const DIVIDE = elementwise('divide');
export const EQUAL = elementwise('equal');
export const NOT_EQUAL = elementwise('notEqual');
export const LESS_EQUAL = elementwise('lessEqual');
export const WHERE = elementwise('where');

/** `a` where `condition` is not zero and `b` elsewhere, in the dtype of `a` unless one is given. */
export function choose(condition: View, a: View, b: View, dtype = a.dtype, out?: View): View {
  return WHERE([condition, a, b], { dtype, first: dtypes.bool }, out);
}
