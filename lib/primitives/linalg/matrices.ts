// The primitives that decompose take stacks of matrices, which lie in the last two axes. The inputs
// of one call have one dtype: float32, float64, complex64 or complex128.

import type { Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';

export function sidesOf({ shape }: View): [rows: number, columns: number] {
  return [shape[shape.length - 2], shape[shape.length - 1]];
}

/** The shape with the matrices' axes replaced. */
export function withSides(view: View, ...sides: number[]): Shape {
  return [...view.shape.slice(0, -2), ...sides];
}
