// The batch of a view must be a view of the batch, so that writes reach it.

import type { Shape } from '../../core/shape.js';
import { type BasicIndex, selectBasic } from '../../primitives/indexing/basic-index.js';
import {
  ALONG_AXES,
  ALONG_AXIS,
  forEach,
  ON_LAST_AXES,
  type Rules,
  rule,
  shifted,
} from '../rule.js';

const ALL = { start: undefined, stop: undefined, step: 1 };

export const VIEWS: Rules = {
  ...forEach('complexPart readOnly reinterpret', ON_LAST_AXES),
  ...forEach('expandDims squeeze slidingWindows', ALONG_AXES),
  slice: ALONG_AXIS,
  transpose: rule<{ axes: readonly number[] }>((call) =>
    call.apply(call.inputs, { axes: [0, ...shifted(call.attributes.axes)] }),
  ),
  reshape: rule<{ shape: Shape }>((call) =>
    call.apply(call.inputs, { shape: call.shapeOf(call.attributes.shape) }),
  ),
  broadcast: rule<{ shape: Shape }>((call) => {
    const { shape } = call.attributes;
    return call.apply([call.aligned(0, shape.length)], { shape: call.shapeOf(shape) });
  }),
  basicIndex: rule<{ indices: readonly BasicIndex[] }>((call) =>
    selectBasic(call.inputs[0], [ALL, ...call.attributes.indices]),
  ),
  diagonal: rule<{ rows: number; columns: number }>((call) =>
    call.apply(call.inputs, {
      rows: call.attributes.rows + 1,
      columns: call.attributes.columns + 1,
    }),
  ),
  tensorAlongDimension: rule<{ kept: readonly number[] }>((call) =>
    call.apply(call.inputs, { kept: [0, ...shifted(call.attributes.kept)] }),
  ),
};
