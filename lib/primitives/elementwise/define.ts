// The elementwise primitives. They differ only in their kernels, so each is defined by its name.

import type { DTypeInfo } from '../../core/dtype.js';
import { broadcastPair } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emitElementwise } from '../../runtime/emit.js';
import { type ElementwiseKernel, KernelFamily } from '../../runtime/kernel.js';
import { primitive } from '../support/define.js';
import type { Apply } from '../support/primitive.js';

export interface ElementwiseAttributes {
  /** The dtype to compute in, which the inputs are cast to. */
  readonly dtype: DTypeInfo;
  /** Another dtype for the first input, such as bool for a condition. */
  readonly first?: DTypeInfo | undefined;
  /** A dtype to cast the kernel's result to, in the same pass. */
  readonly as?: DTypeInfo | undefined;
}

/** The inputs are broadcast together. */
export type Elementwise = Apply<ElementwiseAttributes> & { readonly kernels: KernelFamily };

const table = new Map<string, Elementwise>();

function define(name: string): Elementwise {
  const kernels = new KernelFamily(name);
  const kernelFor = (
    inputs: readonly View[],
    { dtype, first = dtype }: ElementwiseAttributes,
  ): ElementwiseKernel => kernels.get(inputs.length, first, dtype);
  const apply = primitive<ElementwiseAttributes>({
    name,
    fusion: { kind: 'elementwise' },
    // The kernel casts as it writes, but only once.
    writesTo: (out, { dtype }, attributes, inputs) =>
      out.dtype === dtype || kernelFor(inputs, attributes).output === dtype,
    result(inputs, attributes) {
      const { output } = kernelFor(inputs, attributes);
      let { shape } = inputs[0];
      for (let at = 1; at < inputs.length; at++) shape = broadcastPair(shape, inputs[at].shape);
      return { shape, dtype: attributes.as ?? output, order: undefined };
    },
    lower: (target, inputs, attributes) =>
      emitElementwise(kernelFor(inputs, attributes), target, inputs),
  });
  return Object.assign(apply, { kernels });
}

/** The one primitive for the block kernels that native/kernels defines under `name`. */
export function elementwise(name: string): Elementwise {
  const known = table.get(name) ?? define(name);
  table.set(name, known);
  return known;
}
