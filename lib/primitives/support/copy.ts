// Copies, casts and fills: the primitives that one `copy` instruction performs.

import type { DTypeInfo } from '../../core/dtype.js';
import type { Order } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emitElementwise } from '../../runtime/emit.js';
import { COPY_KERNEL } from '../../runtime/kernel.js';
import { type OutRule, primitive } from './define.js';
import { AS_COPY } from './fusion.js';
import type { ArrayType } from './primitive.js';

/** The kernel casts as it writes, but cannot cast to the result's dtype and then to another. */
const CASTS_ONCE: OutRule<unknown> = (out, { dtype }, _, inputs) =>
  out.dtype === dtype || inputs[0].dtype === dtype;

/** The same elements in new memory, as another dtype or as their own. */
export const CAST = primitive<{ dtype: DTypeInfo; order?: Order | undefined }>({
  name: 'cast',
  fusion: AS_COPY,
  writesTo: CASTS_ONCE,
  result: (inputs, { dtype, order }) => ({ shape: inputs[0].shape, dtype, order }),
  lower: (target, inputs) => emitElementwise(COPY_KERNEL, target, inputs),
});

/** The input, which must broadcast to `shape`, repeated and cast to fill an array. */
export const FILL = primitive<ArrayType>({
  name: 'fill',
  fusion: AS_COPY,
  writesTo: CASTS_ONCE,
  result: (_, type) => type,
  lower: (target, inputs) => emitElementwise(COPY_KERNEL, target, inputs),
});

export function copyOf(source: View, dtype: DTypeInfo = source.dtype, order?: Order): View {
  return CAST([source], { dtype, order });
}

/** `source` itself if it has that dtype. */
export function castTo(source: View, dtype: DTypeInfo): View {
  return source.dtype === dtype ? source : copyOf(source, dtype);
}

/** `source` itself if it has that dtype and is packed in C order. */
export function densify(source: View, dtype: DTypeInfo = source.dtype): View {
  return source.dtype === dtype && source.isDense() ? source : copyOf(source, dtype);
}
