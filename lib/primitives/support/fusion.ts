// What a primitive tells the fuser about the one instruction that it emits.

import type { DTypeInfo } from '../../core/dtype.js';
import type { Kernel } from '../../runtime/kernel.js';

/** Each element of the output is the input's element at the same place, cast if need be. */
export interface CopyFusion {
  readonly kind: 'copy';
}

/** Each element of the output is computed from the inputs' elements at the same place. */
export interface ElementwiseFusion {
  readonly kind: 'elementwise';
}

/** What reduces the results of several chunks to one, and the dtype that they have meanwhile. */
export interface Combiner {
  readonly kernel: Kernel;
  readonly dtype: DTypeInfo;
}

/** The output has size 1 on the reduced axes, and the input can be computed a chunk at a time. */
export interface ReductionFusion {
  readonly kind: 'reduction';
  /** Without a combiner, all the elements behind one result must be in one chunk. */
  combinerFor(result: DTypeInfo): Combiner | undefined;
}

export type Fusion = CopyFusion | ElementwiseFusion | ReductionFusion;

export const AS_COPY: CopyFusion = { kind: 'copy' };
