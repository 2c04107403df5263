// Copies, and the ops that only move elements.

import { padShape, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { CONCATENATE } from '../../primitives/shape/concatenate.js';
import { ROLL } from '../../primitives/shape/roll.js';
import type { ArrayType } from '../../primitives/support/primitive.js';
import { reshaped } from '../../primitives/support/views.js';
import { ALONG_AXIS, type BatchedCall, forEach, type Rules, rule } from '../rule.js';

/** A row for each item. */
const flatItems = <A>(call: BatchedCall<A>): View[] =>
  call.batches().map((batch, at) => reshaped(batch, [call.size, call.items[at].size]));

const JOIN = rule<{ axis: number }>((call) =>
  call.apply(call.batches(), { axis: call.attributes.axis + 1 }),
);

export const SHAPE: Rules = {
  ...forEach('blank constant ramp zeros', 'it has no inputs'),
  assign: 'vmap does it itself',
  cast: rule<Pick<ArrayType, 'order'>>((call) => call.apply(call.inputs, { order: 'C' })),
  fill: rule<ArrayType>((call) => {
    const { shape } = call.attributes;
    return call.apply([call.aligned(0, shape.length)], { shape: call.shapeOf(shape), order: 'C' });
  }),
  reshapeCopy: rule<ArrayType>((call) =>
    call.apply(call.inputs, { shape: call.shapeOf(call.attributes.shape), order: 'C' }),
  ),
  ...forEach('concatenate stack', JOIN),
  concatenateFlat: rule((call) =>
    CONCATENATE(flatItems(call), { axis: 1, dtype: call.types[0].dtype }),
  ),
  repeat: ALONG_AXIS,
  tile: rule<{ reps: Shape }>((call) => {
    const { length } = call.types[0].shape;
    const reps = [1, ...padShape(call.attributes.reps, length)];
    return call.apply([call.aligned(0, length)], { reps });
  }),
  roll: rule<{ shifts: Shape }>((call) =>
    call.apply(call.inputs, { shifts: [0, ...call.attributes.shifts] }),
  ),
  rollFlat: rule<{ shift: number }>((call) =>
    reshaped(ROLL(flatItems(call), { shifts: [0, call.attributes.shift] }), call.inputs[0].shape),
  ),
  pad: rule<{ widths: readonly number[] }>((call) => {
    if (!call.isOnlyBatched(0)) return undefined;
    const [batch, ...rest] = call.inputs;
    // The axis of the items has no borders, so its values are never read.
    const values = rest.map((own) =>
      CONCATENATE([zerosView([1, 2], own.dtype), own], { axis: 0, dtype: own.dtype }),
    );
    return call.apply([batch, ...values], { widths: [0, 0, ...call.attributes.widths] });
  }),
  ...forEach(
    'sumRepeats repeatPositions insertPositions',
    'it lists positions, which take little time beside the gather that follows',
  ),
  ...forEach(
    'checkExponents checkGeometricEnd',
    rule((call) => call.apply(call.inputs)),
  ),
};
