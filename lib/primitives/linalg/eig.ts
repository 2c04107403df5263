import { dtypes } from '../../core/dtype.js';
import { promote } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitiveOfSeveral } from '../support/define.js';

const KERNEL = kernel('eig');

/**
 * The eigenvalues of square matrices and then, with `hasVectors`, their right eigenvectors as
 * columns. Both are complex.
 */
export const EIG = primitiveOfSeveral<{ hasVectors: boolean }>({
  name: 'eig',
  results([a], { hasVectors }) {
    const dtype = promote(a.dtype, dtypes.complex64);
    const values = { shape: a.shape.slice(0, -1), dtype };
    return hasVectors ? [values, { shape: a.shape, dtype }] : [values];
  },
  lower: (targets, inputs) => emit(KERNEL, targets, inputs),
});
