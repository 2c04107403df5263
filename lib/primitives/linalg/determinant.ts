import { realOf } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { PACKED_OUT, primitive, primitiveOfSeveral } from '../support/define.js';
import { withSides } from './matrices.js';

const KERNEL = kernel('determinant');

/** The determinants of square matrices. */
export const DET = primitive<undefined>({
  name: 'det',
  writesTo: PACKED_OUT,
  result: ([a]) => ({ shape: withSides(a), dtype: a.dtype }),
  lower: (target, inputs) => emit(KERNEL, [target], inputs),
});

/** The signs of the determinants of square matrices, and the logarithms of their magnitudes. */
export const SLOGDET = primitiveOfSeveral<undefined>({
  name: 'slogdet',
  results([a]) {
    const shape = withSides(a);
    return [
      { shape, dtype: a.dtype },
      { shape, dtype: realOf(a.dtype) },
    ];
  },
  lower: (targets, inputs) => emit(KERNEL, targets, inputs),
});
