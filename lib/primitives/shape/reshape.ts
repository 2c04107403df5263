import type { Order, Shape } from '../../core/shape.js';
import { copyInto } from '../support/assign.js';
import { primitive } from '../support/define.js';
import { reshaped } from '../support/views.js';

/** The elements in C order under a shape of the same size, in new memory of the given layout. */
export const RESHAPE_COPY = primitive<{ shape: Shape; order: Order | undefined }>({
  name: 'reshapeCopy',
  result: (inputs, { shape, order }) => ({ shape, dtype: inputs[0].dtype, order }),
  lower(target, [source], { shape }) {
    // One pass is enough if either side can be seen in the other's shape.
    const seen = source.reshape(shape);
    const place = seen === undefined ? target.reshape(source.shape) : undefined;
    if (place === undefined) copyInto(target, seen ?? reshaped(source, shape));
    else copyInto(place, source);
  },
});
