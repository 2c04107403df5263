import { realOf } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitiveOfSeveral } from '../support/define.js';
import { sidesOf, withSides } from './matrices.js';

const KERNEL = kernel<{ isFull: boolean }>('svd');

/**
 * The singular values `S`, largest first, and then `U` and `Vh` unless `vectors` is `'none'`. Those
 * two are square if it is `'full'`, and have one vector for each singular value if it is `'thin'`.
 */
export const SVD = primitiveOfSeveral<{ vectors: 'none' | 'thin' | 'full' }>({
  name: 'svd',
  results([a], { vectors }) {
    const { dtype } = a;
    const [rows, columns] = sidesOf(a);
    const side = Math.min(rows, columns);
    const values = { shape: withSides(a, side), dtype: realOf(dtype) };
    if (vectors === 'none') return [values];
    const isFull = vectors === 'full';
    return [
      values,
      { shape: withSides(a, rows, isFull ? rows : side), dtype },
      { shape: withSides(a, isFull ? columns : side, columns), dtype },
    ];
  },
  lower: (targets, inputs, { vectors }) =>
    emit(KERNEL, targets, inputs, { isFull: vectors === 'full' }),
});
