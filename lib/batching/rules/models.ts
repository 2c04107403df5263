// Distances, quantized arrays, bits and random draws.

import { padShape, sizeOf } from '../../core/shape.js';
import { broadcasted, reshaped } from '../../primitives/support/views.js';
import { ALONG_AXIS, BROADCASTING, forEach, ON_LAST_AXES, type Rules, rule } from '../rule.js';

export const MODELS: Rules = {
  cdist: BROADCASTING,
  // The items' queries make one list, if they search the same rows.
  nearest: rule((call) => {
    if (!call.isOnlyBatched(0)) return undefined;
    const [{ shape }, ...others] = call.inputs;
    const queries = reshaped(call.inputs[0], [sizeOf(shape.slice(0, -1)), shape[shape.length - 1]]);
    return call.apply([queries, ...others]).map((result) => call.asBatch(result));
  }),
  ...forEach('checkScales checkZeroPoints', ON_LAST_AXES),
  // The values give the result its shape, so they need the items' axis even if only a scale differs.
  quantizedMatmul: rule((call) => {
    const { length } = call.types[0].shape;
    const inputs = call.items.map((_, at) => call.aligned(at, length));
    if (call.isBatched[0] || call.isBatched[3]) return call.apply(inputs);
    const { shape } = call.items[0];
    return call.apply(
      inputs.with(0, broadcasted(inputs[0], call.shapeOf(padShape(shape, length)))),
    );
  }),
  ...forEach('packbits unpackbits', ALONG_AXIS),
  ...forEach('draw shuffle', 'vmap refuses random draws'),
};
