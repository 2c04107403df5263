import type { View } from '../../core/view.js';
import { reshaped } from '../../primitives/support/views.js';

/** Each vector along an axis of its own, with size 1 on the others, so that they broadcast to a grid. */
export function onOwnAxes(vectors: readonly View[]): View[] {
  return vectors.map((vector, own) =>
    reshaped(
      vector,
      vectors.map((_, axis) => (axis === own ? vector.size : 1)),
    ),
  );
}
