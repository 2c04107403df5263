// Linear algebra. Its primitives take stacks of matrices, so a batch is only a deeper stack.

import { range } from '../../core/shape.js';
import { permuted, reshaped } from '../../primitives/support/views.js';
import {
  ALONG_AXES,
  forEach,
  ON_LAST_AXES,
  type Rule,
  type Rules,
  rule,
  STACKED,
} from '../rule.js';

/** Matrices that the items share are factored once, with all the right sides as columns. */
const SOLVE: Rule = (call) => {
  if (!call.isOnlyBatched(1)) return STACKED(call);
  const { shape, rank } = call.items[1];
  const [outer, columns] = [shape.slice(0, -1), shape[rank - 1]];
  const sides = permuted(call.inputs[1], [...range(rank).slice(1), 0, rank]);
  const [joined] = call.apply([call.inputs[0], reshaped(sides, [...outer, call.size * columns])]);
  return permuted(reshaped(joined, sides.shape), [rank - 1, ...range(rank - 1), rank]);
};

export const LINALG: Rules = {
  ...forEach('inv det slogdet cholesky lu qr eig eigh svd expm', ON_LAST_AXES),
  ...forEach('lstsq pinv', STACKED),
  ...forEach('solve solveTriangular', SOLVE),
  ...forEach(
    'checkFitPoints checkFitRank',
    rule((call) => call.apply(call.inputs)),
  ),
  euclideanNorm: ALONG_AXES,
  cross: rule<{ axis: number }>((call) => {
    const { length } = call.types[0].shape;
    return call.apply([call.aligned(0, length), call.aligned(1, length)], {
      axis: call.attributes.axis + 1,
    });
  }),
};
