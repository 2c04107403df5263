// An element's cotangent goes back to where it came from. Equal elements keep their order.

import type { NDArray } from '../../core/ndarray.js';
import type { Shape } from '../../core/shape.js';
import { zeros } from '../../ops/creation/filled.js';
import { putAlongAxis, takeAlongAxis } from '../../ops/indexing/take.js';
import { ARGSORT, type SortAttributes } from '../../primitives/sorting/argsort.js';
import { applied, CONSTANT, forEach, type Rules, rule } from '../rule.js';

const putBack = (g: NDArray, places: NDArray, axis: number, shape: Shape): NDArray =>
  putAlongAxis(zeros(shape, { dtype: g.dtype }), places, g, axis);

export const SORTING: Rules = {
  sort: rule<SortAttributes>('inputs', ({ g, inputs, attributes }) => [
    putBack(g, applied(ARGSORT, inputs, attributes), attributes.axis, g.shape),
  ]),
  // `argpartition` may arrange a lane otherwise, so the elements are matched by rank.
  partition: rule<{ axis: number }>(
    'all',
    ({ g, inputs: [x], results: [y], attributes: { axis } }) => [
      putBack(takeAlongAxis(g, y.argsort(axis), { axis }), x.argsort(axis), axis, g.shape),
    ],
  ),
  topK: rule<{ axis: number }>(
    'results',
    ({ g, results: [, places], types, attributes: { axis } }) => [
      putBack(g, places, axis, types[0].shape),
    ],
  ),
  ...forEach(
    'argsort argsortRecords argpartition isin searchsorted digitize findBins findRuns labelRuns',
    CONSTANT,
  ),
  ...forEach('lexsort weightedQuantile', CONSTANT),
};
