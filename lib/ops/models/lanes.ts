// Ops that map each lane of an array to a lane of floats.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Results } from '../../../types/promotion.js';
import type { Integers, NDArray } from '../../core/ndarray.js';
import { quotientOf, workingFloat } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { mapRows } from '../../primitives/support/panels.js';
import { emit } from '../../runtime/emit.js';
import type { Kernel } from '../../runtime/kernel.js';
import { type OutOptions, produce } from '../support/output.js';
import { type Reduction, toReduction } from '../support/reduction.js';

export interface LaneOptions<O extends DType = DType> extends OutOptions<O> {
  /**
   * The axes along which elements are normalized together, or `null` for all of them.
   * @default -1
   */
  axis?: Integers | null;
}

export type FloatResult<X> = Results<DTypeOf<X>>['quotient'];

export function lanesOf(source: View, axis: unknown = -1): Reduction {
  return toReduction(source.shape, axis, false);
}

export function mapLanes<D extends DType>(
  rowKernel: Kernel,
  source: View,
  { axes }: Reduction,
  out: unknown,
  params: readonly number[] = [],
): NDArray<D> {
  const working = workingFloat(source.dtype);
  return produce(out, source.shape, quotientOf(source.dtype), 'strided', (target) => {
    mapRows(
      target,
      source,
      axes,
      (rows, input) => emit(rowKernel, [rows], [input], params),
      working,
    );
  });
}
