// Sorting, searching and counting.

import type { QuantileAttributes } from '../../primitives/sorting/quantile.js';
import { movedAxis } from '../../primitives/support/views.js';
import {
  ALONG_AXIS,
  forEach,
  ON_LAST_AXES,
  type Rule,
  type Rules,
  rule,
  shifted,
} from '../rule.js';

/** For a primitive that looks each element of one input up in the others, which the items must share. */
const lookingUp =
  (index: number): Rule =>
  (call) =>
    call.isOnlyBatched(index) ? call.apply(call.inputs) : undefined;

export const SORTING: Rules = {
  ...forEach('sort argsort partition argpartition topK', ALONG_AXIS),
  ...forEach('isin interp cov.checkWeights', lookingUp(0)),
  ...forEach('searchsorted digitize findBins', lookingUp(1)),
  quantile: rule<QuantileAttributes>((call) => {
    if (call.isOnlyBatched(1)) return call.apply(call.inputs);
    if (!call.isOnlyBatched(0)) return undefined;
    // The levels' axes lead the result, before that of the items.
    const [result] = call.apply(call.inputs, { axes: shifted(call.attributes.axes) });
    return movedAxis(result, call.items[1].rank, 0);
  }),
  weightedQuantile: (call) =>
    call.isBatched[2]
      ? undefined
      : call.apply([call.batch(0), call.aligned(1, call.items[0].rank), call.inputs[2]]),
  complexMedian: ON_LAST_AXES,
  // The keys stay along the first axis.
  lexsort: rule<{ axis: number }>((call) =>
    call.apply(
      call.batches().map((batch) => movedAxis(batch, 0, 1)),
      { axis: call.attributes.axis + 1 },
    ),
  ),
  ...forEach('bincount histogram binEdges checkEdges', 'its kernel makes one list of bins'),
  ...forEach(
    'argsortRecords findRuns labelRuns',
    'only the set ops call it, and the sizes of their results depend on values',
  ),
};
