import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitiveOfSeveral } from '../support/define.js';
import { sidesOf, withSides } from './matrices.js';

const KERNEL = kernel<{ isComplete: boolean }>('qr');

/**
 * The upper triangular `R` and then, unless `mode` is `'r'`, the `Q` with orthonormal columns for
 * which `Q R` is the input. With `'complete'`, `Q` is square.
 */
export const QR = primitiveOfSeveral<{ mode: 'reduced' | 'complete' | 'r' }>({
  name: 'qr',
  results([a], { mode }) {
    const [rows, columns] = sidesOf(a);
    const inner = mode === 'complete' ? rows : Math.min(rows, columns);
    const r = { shape: withSides(a, inner, columns), dtype: a.dtype };
    return mode === 'r' ? [r] : [r, { shape: withSides(a, rows, inner), dtype: a.dtype }];
  },
  lower: (targets, inputs, { mode }) =>
    emit(KERNEL, targets, inputs, { isComplete: mode === 'complete' }),
});
