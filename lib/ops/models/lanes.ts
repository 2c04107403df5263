// The options of ops that map each lane of an array to a lane of floats.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Results } from '../../../types/promotion.js';
import type { Integers } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import type { OutOptions } from '../support/output.js';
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
