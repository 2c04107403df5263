// Gathers and scatters. Where the items have indices of their own, one more index array picks the item.

import { dtypes } from '../../core/dtype.js';
import { padShape, range, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { rampView } from '../../primitives/creation/ranges.js';
import { choose } from '../../primitives/elementwise/common.js';
import { NO_AXIS } from '../../primitives/indexing/indices.js';
import {
  type InLanes,
  type OnAxes,
  shapeInLanes,
  shapeOnAxes,
} from '../../primitives/indexing/picks.js';
import { movedAxis, reshaped, withNewAxes, withoutAxes } from '../../primitives/support/views.js';
import { type BatchedCall, forEach, ON_LAST_AXES, type Rules, rule, shifted } from '../rule.js';

interface BatchedPicks {
  /** The array and its indices. */
  readonly inputs: View[];
  readonly picks: OnAxes;
  /** Where the items' axis lies among the picked elements. */
  readonly itemAxis: number;
}

/** An input with an axis for the items, even if they share it, and `rank` axes after that. */
function spread<A>(call: BatchedCall<A>, index: number, rank: number): View {
  const aligned = call.aligned(index, rank);
  if (call.isBatched[index]) return aligned;
  const { shape } = aligned;
  return reshaped(aligned, padShape(shape.slice(Math.max(shape.length - rank, 0)), rank + 1));
}

/** With `isRead`, items that share the array need no copy of it each. */
function batchPicks<A>(call: BatchedCall<A>, picks: OnAxes, isRead: boolean): BatchedPicks {
  const { place, labels, mode } = picks;
  const lists = shifted(range(labels.length));
  const rank = Math.max(...lists.map((at) => call.items[at].rank));
  const indices = lists.map((at) => call.aligned(at, rank));
  if (isRead && !call.isBatched[0]) {
    return { inputs: [call.inputs[0], ...indices], picks, itemAxis: place };
  }
  let [array, axes] = [call.batch(0), shifted(picks.axes)];
  // One index array may count through several axes, which then become one.
  if (labels.length !== axes.length) {
    const [first = 1] = axes;
    const size = sizeOf(array.shape.slice(first, first + axes.length));
    [array, axes] = [reshaped(array, array.shape.toSpliced(first, axes.length, size)), [first]];
  }
  if (!lists.some((at) => call.isBatched[at])) {
    return {
      inputs: [array, ...indices],
      picks: { ...picks, axes, place: place + 1 },
      itemAxis: 0,
    };
  }
  const items = withNewAxes(rampView(call.size, 0, 1, dtypes.int64), shifted(range(rank)));
  const checked = mode === 'resolved' ? 'raise' : mode;
  return {
    inputs: [array, items, ...indices],
    picks: { axes: [0, ...axes], place, mode: checked, labels: [NO_AXIS, ...labels] },
    itemAxis: place,
  };
}

export const INDEXING: Rules = {
  ...forEach('getElement setElement copyElement', 'it is a view and a copy'),
  resolveIndices: ON_LAST_AXES,
  unravelPositions: rule((call) => {
    const [{ shape }] = call.types;
    const [rows] = call.apply(call.inputs);
    return movedAxis(reshaped(rows, [shape[0], call.size, shape[1]]), 1, 0);
  }),
  ...forEach('countMask compress', "the size of an item's result may depend on its values"),
  gather: rule<OnAxes>((call) => {
    const { inputs, picks, itemAxis } = batchPicks(call, call.attributes, true);
    return movedAxis(call.apply(inputs, picks)[0], itemAxis, 0);
  }),
  scatter: rule<{ picks: OnAxes }>((call) => {
    const { inputs, picks, itemAxis } = batchPicks(call, call.attributes.picks, false);
    const { length } = shapeOnAxes(call.items[0], call.items, call.attributes.picks);
    const last = call.items.length - 1;
    const updates = movedAxis(spread(call, last, length), 0, itemAxis);
    const [result] = call.apply([...inputs, updates], { picks });
    return call.asBatch(result);
  }),
  gatherInLanes: rule<InLanes>((call) =>
    call.apply(call.batches(), { axis: call.attributes.axis + 1 }),
  ),
  scatterInLanes: rule<{ picks: InLanes }>((call) => {
    const { picks } = call.attributes;
    const { length } = shapeInLanes(call.items[0], call.items, picks);
    const inputs = [call.batch(0), call.batch(1), call.aligned(2, length)];
    return call.apply(inputs, { picks: { ...picks, axis: picks.axis + 1 } });
  }),
  putMask: rule<{ axis: number; place: number }>((call) => {
    const { axis, place } = call.attributes;
    const [x, mask, values] = call.items;
    const rank = x.rank - mask.rank + 1;
    if (!call.isBatched[1]) {
      const inputs = [call.batch(0), call.inputs[1], call.aligned(2, rank)];
      return call.apply(inputs, { axis: axis + 1, place: place + 1 });
    }
    // Values for each selected element fit only masks that all select that many.
    if ((values.shape.at(place - rank) ?? 1) !== 1) return undefined;
    const maskAxes = range(mask.rank).map((each) => 1 + axis + each);
    const chosen = withNewAxes(withoutAxes(spread(call, 2, rank), [1 + place]), maskAxes);
    const others = range(x.rank + 1).filter((each) => each > 0 && !maskAxes.includes(each));
    return choose(withNewAxes(call.inputs[1], others), chosen, call.batch(0), x.dtype);
  }),
};
