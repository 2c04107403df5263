// What every elementwise op shares: the `dtype` and `out` options.

import type { DType } from '../../../types/dtype.js';
import type { NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import type { Elementwise, ElementwiseAttributes } from '../../primitives/elementwise/define.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

export interface ElementwiseOptions<O extends DType = DType, T extends DType = DType>
  extends OutOptions<O> {
  /** The dtype to compute in, and of the result. @default From the inputs, by NumPy's rules */
  dtype?: T;
}

export const ELEMENTWISE_OPTIONS = ['out', 'dtype'] as const;

/** An op's result from an elementwise primitive, which broadcasts and casts the inputs. */
export function applyElementwise<D extends DType>(
  primitive: Elementwise,
  inputs: readonly View[],
  attributes: ElementwiseAttributes,
  out?: unknown,
): NDArray<D> {
  return resultOf(out, primitive(inputs, attributes, toOut(out)));
}
