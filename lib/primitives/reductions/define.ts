// What the reductions share. Their kernels take an output of the input's rank, with size 1 on the
// axes to reduce.

import type { DTypeInfo } from '../../core/dtype.js';
import type { Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emitReduction } from '../../runtime/emit.js';
import type { Kernel } from '../../runtime/kernel.js';
import { type OutRule, primitive } from '../support/define.js';
import type { ReductionFusion } from '../support/fusion.js';
import type { Apply } from '../support/primitive.js';

export interface ReducedAxes {
  /** In ascending order. */
  readonly axes: readonly number[];
  /** Whether they stay in the result, with size 1. */
  readonly keepdims: boolean;
}

export interface ReductionAttributes extends ReducedAxes {
  /** The result's. */
  readonly dtype: DTypeInfo;
}

export function reducedShape(input: Shape, { axes, keepdims }: ReducedAxes): Shape {
  const shape: number[] = new Array(keepdims ? input.length : input.length - axes.length);
  for (let axis = 0, reduced = 0, at = 0; axis < input.length; axis++) {
    if (reduced === axes.length || axes[reduced] !== axis) shape[at++] = input[axis];
    else {
      reduced++;
      if (keepdims) shape[at++] = 1;
    }
  }
  return shape;
}

/** A result, seen with size 1 on the reduced axes. */
export function withKeptAxes(result: View, { axes, keepdims }: ReducedAxes): View {
  if (keepdims || axes.length === 0) return result;
  const shape: number[] = new Array(result.rank + axes.length);
  const strides: number[] = new Array(shape.length);
  for (let axis = 0, reduced = 0; axis < shape.length; axis++) {
    const isReduced = reduced < axes.length && axes[reduced] === axis;
    shape[axis] = isReduced ? 1 : result.shape[axis - reduced];
    strides[axis] = isReduced ? 1 : result.strides[axis - reduced];
    if (isReduced) reduced++;
  }
  return result.restride(shape, strides);
}

interface ReductionRules extends Partial<Omit<ReductionFusion, 'kind'>> {
  readonly writesTo?: OutRule<unknown>;
}

/** The kernel's parameters `P` are attributes too, under the same names. */
export function reduction<P extends object | undefined>(
  fold: Kernel<P>,
  { picksInCOrder = () => false, splitsByRows = true, writesTo }: ReductionRules = {},
): Apply<P extends object ? ReductionAttributes & P : ReductionAttributes> {
  return primitive<ReductionAttributes>({
    name: fold.name,
    fusion: { kind: 'reduction', picksInCOrder, splitsByRows },
    writesTo,
    result: (inputs, attributes) => ({
      shape: reducedShape(inputs[0].shape, attributes),
      dtype: attributes.dtype,
    }),
    lower: (target, inputs, attributes) =>
      emitReduction(fold, withKeptAxes(target, attributes), inputs, attributes as P),
  });
}
