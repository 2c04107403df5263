import { realOf } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitiveOfSeveral } from '../support/define.js';

const KERNEL = kernel<{ isUpper: boolean }>('eigh');

/**
 * The ascending eigenvalues of Hermitian matrices and then, with `hasVectors`, their eigenvectors
 * as columns. It reads only the lower triangle, or with `isUpper`, the upper.
 */
export const EIGH = primitiveOfSeveral<{ isUpper: boolean; hasVectors: boolean }>({
  name: 'eigh',
  results([{ shape, dtype }], { hasVectors }) {
    const values = { shape: shape.slice(0, -1), dtype: realOf(dtype) };
    return hasVectors ? [values, { shape, dtype }] : [values];
  },
  lower: (targets, inputs, attributes) => emit(KERNEL, targets, inputs, attributes),
});
