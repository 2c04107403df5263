// Symmetric windows of `length` samples, in float64.

import { dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { PACKED_OUT, primitive } from '../support/define.js';

const COSINE_KERNEL = kernel<{ weights: readonly number[] }>('cosineWindow');
const TRIANGULAR_KERNEL = kernel('triangularWindow');

/** A sum of cosines that peak in the middle. The one with `weights[k]` has `k` periods. */
export const COSINE_WINDOW = primitive<{ length: number; weights: readonly number[] }>({
  name: 'cosineWindow',
  writesTo: PACKED_OUT,
  result: (_, { length }) => ({ shape: [length], dtype: dtypes.float64 }),
  lower: (target, _, attributes) => emit(COSINE_KERNEL, [target], [], attributes),
});

/** A triangle that is 1 in the middle and 0 at both ends. */
export const TRIANGULAR_WINDOW = primitive<{ length: number }>({
  name: 'triangularWindow',
  writesTo: PACKED_OUT,
  result: (_, { length }) => ({ shape: [length], dtype: dtypes.float64 }),
  lower: (target) => emit(TRIANGULAR_KERNEL, [target], []),
});
