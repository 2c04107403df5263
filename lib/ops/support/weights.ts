import { fail, showShape } from '../../core/errors.js';
import { range, sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { permuted, withNewAxes } from '../../primitives/support/views.js';
import { toAxes } from './arguments.js';

/** The weights with the rank of `source`, to broadcast against it. */
export function alignWeights(weights: View, source: View, axis: unknown): View {
  if (sameShape(weights.shape, source.shape)) return weights;
  const hasAxes = axis !== undefined && axis !== null;
  const axes = hasAxes ? toAxes(axis, source.rank) : [];
  if (!hasAxes || !sameShape(weights.shape, source.permute(axes).shape)) {
    const along = hasAxes ? `along axes ${showShape(axes)}` : 'without an axis';
    const shapes = `${showShape(weights.shape)} do not fit shape ${showShape(source.shape)}`;
    fail('ERR_ND_SHAPE', `weights of shape ${shapes} ${along}`);
  }
  const inOrder = range(axes.length).sort((a, b) => axes[a] - axes[b]);
  return withNewAxes(permuted(weights, inOrder), source.otherAxes(axes));
}
