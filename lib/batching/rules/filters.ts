// Recursive filters and resampling. Items that share their coefficients are just more channels.

import { copyOf } from '../../primitives/support/copy.js';
import { movedAxis } from '../../primitives/support/views.js';
import { type Rules, rule, STACKED } from '../rule.js';

export const FILTERS: Rules = {
  filterCascade: rule<{ axis: number }>((call) => {
    if (call.isBatched[1]) return undefined;
    const inputs = [call.batch(0), call.inputs[1]];
    // A state has its stages first.
    if (call.inputs.length > 2) inputs.push(movedAxis(call.batch(2), 0, 1));
    const [y, ...states] = call.apply(inputs, { axis: call.attributes.axis + 1 });
    return [y, ...states.map((state) => copyOf(movedAxis(state, 1, 0)))];
  }),
  polyphase: rule<{ axis: number }>((call) =>
    call.isBatched[1]
      ? undefined
      : call.apply(call.batches().with(1, call.inputs[1]), { axis: call.attributes.axis + 1 }),
  ),
  checkDenominators: STACKED,
};
