import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { NO_OUT, primitive } from '../support/define.js';
import { sidesOf } from './matrices.js';

type WhenSingular = { zerosIfSingular: boolean };

const KERNEL = kernel<WhenSingular>('solve');

/**
 * The `x` for which `a x` is `b`. The inputs `a` and `b` have the same leading axes, and it throws
 * if a matrix of `a` is singular.
 */
export const SOLVE = primitive<undefined>({
  name: 'solve',
  writesTo: NO_OUT,
  result: ([, b]) => ({ shape: b.shape, dtype: b.dtype }),
  lower: (target, inputs) => emit(KERNEL, [target], inputs, { zerosIfSingular: false }),
});

/** Identity matrices in the shape and dtype of `like`, as a view of one short vector. */
function identitiesLike(like: View): View {
  const [side] = sidesOf(like);
  const line = copyInto(allocate([2 * side + 1], like.dtype), scalarView(0, like.dtype));
  copyInto(line.slice(0, side, 1), scalarView(1, like.dtype));
  return line.restride([side, side], [1, -1], side).broadcastTo(like.shape);
}

/** The inverses of square matrices. A singular one throws, unless `zerosIfSingular` is set. */
export const INV = primitive<WhenSingular>({
  name: 'inv',
  writesTo: NO_OUT,
  result: ([a]) => ({ shape: a.shape, dtype: a.dtype }),
  lower: (target, [a], attributes) => emit(KERNEL, [target], [a, identitiesLike(a)], attributes),
});
