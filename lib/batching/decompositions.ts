// Primitives that `vmap` and `grad` see as simpler ones, and so need no rule for.

import type { Scalar } from '../../types/dtype.js';
import { dtypes } from '../core/dtype.js';
import type { View } from '../core/view.js';
import { rampView } from '../primitives/creation/ranges.js';
import { selectBasic } from '../primitives/indexing/basic-index.js';
import { takeSlices } from '../primitives/indexing/gather.js';
import { SHUFFLE } from '../primitives/random/shuffle.js';
import type { Stream } from '../primitives/random/stream.js';
import { copyInto } from '../primitives/support/assign.js';
import { scalarView } from '../primitives/support/constants.js';
import { CAST, copyOf } from '../primitives/support/copy.js';
import type { Call } from '../primitives/support/primitive.js';
import { reshaped } from '../primitives/support/views.js';

type ElementCall = Call<{ index: readonly number[]; value: Scalar }>;

function withElement({ inputs: [x], attributes, out }: ElementCall, value: View): View {
  const target = out === x ? x : copyOf(x);
  copyInto(selectBasic(target, attributes.index), value);
  return out === undefined || out === x ? target : copyInto(out, target);
}

function shuffleByIndex({ inputs: [x], attributes, out }: Call<{ stream: Stream }>): View {
  const positions = reshaped(rampView(x.size, 0, 1, dtypes.int64), x.shape);
  const shuffled = takeSlices(reshaped(x, [x.size]), SHUFFLE([positions], attributes), 0);
  return out === undefined ? shuffled : copyInto(out, shuffled);
}

const TABLE: Record<string, (call: ElementCall) => View> = {
  getElement: ({ inputs: [x], attributes, out }) =>
    CAST([selectBasic(x, attributes.index)], { dtype: x.dtype }, out),
  setElement: (call) => withElement(call, scalarView(call.attributes.value, call.inputs[0].dtype)),
  copyElement: (call) => withElement(call, call.inputs[1]),
};

export const DECOMPOSITIONS = new Map(
  Object.entries({ ...TABLE, shuffle: shuffleByIndex }),
) as ReadonlyMap<string, (call: Call) => View>;
