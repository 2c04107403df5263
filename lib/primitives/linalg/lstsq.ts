import { dtypes } from '../../core/dtype.js';
import { realOf } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitiveOfSeveral } from '../support/define.js';
import { sidesOf, withSides } from './matrices.js';

type Cutoff = { cutoff: number };

const KERNEL = kernel<Cutoff>('lstsq');

/**
 * The shortest `x` that brings `a x` nearest to `b`, then the rank of `a` and its singular values.
 * The inputs `a` and `b` have the same leading axes. Singular values up to `cutoff` times the
 * largest count as zero.
 */
export const LSTSQ = primitiveOfSeveral<Cutoff>({
  name: 'lstsq',
  results([a, b]) {
    const [[rows, columns], [, rightSides]] = [sidesOf(a), sidesOf(b)];
    return [
      { shape: withSides(a, columns, rightSides), dtype: a.dtype },
      { shape: withSides(a), dtype: dtypes.int64 },
      { shape: withSides(a, Math.min(rows, columns)), dtype: realOf(a.dtype) },
    ];
  },
  lower: (targets, inputs, attributes) => emit(KERNEL, targets, inputs, attributes),
});
