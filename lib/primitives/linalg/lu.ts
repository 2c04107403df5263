import { dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitiveOfSeveral } from '../support/define.js';
import { sidesOf, withSides } from './matrices.js';

const KERNEL = kernel('lu');

/**
 * The lower triangular `L` with a diagonal of ones, the upper triangular `U`, and for each row of the
 * input, the row of `L U` that equals it.
 */
export const LU = primitiveOfSeveral<undefined>({
  name: 'lu',
  results([a]) {
    const [rows, columns] = sidesOf(a);
    const side = Math.min(rows, columns);
    return [
      { shape: withSides(a, rows, side), dtype: a.dtype },
      { shape: withSides(a, side, columns), dtype: a.dtype },
      { shape: withSides(a, rows), dtype: dtypes.int64 },
    ];
  },
  lower: (targets, inputs) => emit(KERNEL, targets, inputs),
});
