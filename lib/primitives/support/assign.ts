// Writing one array to another. Every other primitive that is given an `out` may end with this one.

import type { View } from '../../core/view.js';
import { emitElementwise } from '../../runtime/emit.js';
import { COPY_KERNEL } from '../../runtime/kernel.js';
import { AS_COPY } from './fusion.js';
import { type ArrayType, declare } from './primitive.js';
import { perform, stack } from './stack.js';

const ASSIGN = declare<ArrayType>({
  name: 'assign',
  isView: false,
  fusion: AS_COPY,
  results: (_, type) => [type],
  lower(inputs, _, out) {
    emitElementwise(COPY_KERNEL, out as View, inputs);
    return [out as View];
  },
});

/** Broadcasts and casts `source`, which may overlap `target`. Returns `target`. */
export function copyInto(target: View, source: View): View {
  if (stack.top === undefined) emitElementwise(COPY_KERNEL, target, [source]);
  else {
    const attributes = { shape: target.shape, dtype: target.dtype };
    perform({ primitive: ASSIGN, inputs: [source], attributes, out: target });
  }
  return target;
}
