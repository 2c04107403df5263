// Writing one array to another. Every other primitive that is given an `out` may end with this one.

import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { AS_COPY } from './fusion.js';
import { type ArrayType, declare } from './primitive.js';
import { perform, stack } from './stack.js';

/** Broadcasts and casts its input, which may overlap its output. */
export const COPY_KERNEL = kernel('copy');

const ASSIGN = declare<ArrayType>({
  name: 'assign',
  isView: false,
  fusion: AS_COPY,
  results: (_, type) => [type],
  lower(inputs, _, out) {
    const outputs = [out as View];
    emit(COPY_KERNEL, outputs, inputs);
    return outputs;
  },
});

/** Broadcasts and casts `source`, which may overlap `target`. Returns `target`. */
export function copyInto(target: View, source: View): View {
  if (stack.top === undefined) emit(COPY_KERNEL, [target], [source]);
  else {
    const attributes = { shape: target.shape, dtype: target.dtype };
    perform({ primitive: ASSIGN, inputs: [source], attributes, out: target });
  }
  return target;
}
