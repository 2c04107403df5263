// What a primitive tells the fuser about the one instruction that it emits.

import type { DTypeInfo } from '../../core/dtype.js';

/** Each element of the output is the input's element at the same place, cast if need be. */
export interface CopyFusion {
  readonly kind: 'copy';
}

/** Each element of the output is computed from the inputs' elements at the same place. */
export interface ElementwiseFusion {
  readonly kind: 'elementwise';
}

/** The output has size 1 on the reduced axes, and the input can be computed a part at a time. */
export interface ReductionFusion {
  readonly kind: 'reduction';
  /**
   * Whether it picks one element of such an input, the first in C order where several tie. Its
   * result is then the same in any layout. Other reductions follow the order of memory.
   */
  picksInCOrder(input: DTypeInfo): boolean;
  /**
   * Whether it can run on a few rows at a time: it never fails, and no result depends on which
   * others are computed with it.
   */
  readonly splitsByRows: boolean;
}

export type Fusion = CopyFusion | ElementwiseFusion | ReductionFusion;

export const AS_COPY: CopyFusion = { kind: 'copy' };
