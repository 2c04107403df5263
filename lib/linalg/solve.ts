// What follows from an LU decomposition.

import type { DType } from '../../types/dtype.js';
import type { RealOf } from '../../types/promotion.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { realOf } from '../core/promotion.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { toMatrices } from '../ops/support/convert.js';
import { copyInto } from '../primitives/support/assign.js';
import { scalarView } from '../primitives/support/constants.js';
import { allocate, emit } from '../runtime/emit.js';
import { kernel } from '../runtime/kernel.js';
import { op } from '../runtime/op.js';
import {
  type FactorOf,
  requireSquare,
  type SolutionOf,
  sidesOf,
  toFactorable,
  toSystem,
  withSides,
} from './operands.js';

export interface SlogdetResult<D extends DType> {
  /** 1, -1 or a complex number of magnitude 1; 0 for a singular matrix. */
  sign: NDArray<D>;
  logabsdet: NDArray<RealOf<D>>;
}

const SOLVE = kernel('solve');
const DETERMINANT = kernel('determinant');

/** @internal Identity matrices in the shape and dtype of `like`, as a view of one short vector. */
export function identitiesLike(like: View): View {
  const [side] = sidesOf(like);
  const line = copyInto(allocate([2 * side + 1], like.dtype), scalarView(0, like.dtype));
  copyInto(line.slice(0, side, 1), scalarView(1, like.dtype));
  return line.restride([side, side], [1, -1], side).broadcastTo(like.shape);
}

/** @internal */
export function inverseOf(a: View, whenSingular: 'throw' | 'zeros' = 'throw'): View {
  const inverse = allocate(a.shape, a.dtype);
  emit(SOLVE, [inverse], [a, identitiesLike(a)], [Number(whenSingular === 'zeros')]);
  return inverse;
}

/**
 * The `x` for which `matmul(a, x)` is `b`, which is one vector or a stack of matrices. A singular
 * `a` throws `ERR_ND_LINALG`.
 * @example nd.linalg.solve([[2, 0], [1, 1]], [4, 5]) // => [2, 3]
 */
export const solve = op(
  'linalg.solve',
  <A extends ArrayLike, B extends ArrayLike>(a: A, b: B): NDArray<SolutionOf<A, B>> => {
    const system = toSystem(requireSquare(toMatrices(a)), b);
    const { shape, dtype } = system.b;
    const x = allocate(system.isVector ? shape.slice(0, -1) : shape, dtype);
    emit(SOLVE, [x], [system.a, system.b], [0]);
    return wrap(x);
  },
);

/**
 * The inverse. A singular matrix throws `ERR_ND_LINALG`.
 * @example nd.linalg.inv([[2, 1], [1, 1]]) // => [[1, -1], [-1, 2]]
 * nd.linalg.inv([[1, 2], [2, 4]]) // => throws ERR_ND_LINALG
 */
export const inv = op(
  'linalg.inv',
  <X extends ArrayLike>(x: X): NDArray<FactorOf<X>> =>
    wrap(inverseOf(requireSquare(toFactorable(x)))),
);

/**
 * The determinant.
 * @example nd.linalg.det([[1, 2], [4, 6]]) // => -2
 */
export const det = op('linalg.det', <X extends ArrayLike>(x: X): NDArray<FactorOf<X>> => {
  const a = requireSquare(toFactorable(x));
  const result = allocate(withSides(a), a.dtype);
  emit(DETERMINANT, [result], [a]);
  return wrap(result);
});

/**
 * The determinant's sign and the logarithm of its magnitude, which do not overflow.
 * @example nd.linalg.slogdet([[0, 2], [1, 0]]) // => { sign: -1, logabsdet: 0.6931… }
 */
export const slogdet = op(
  'linalg.slogdet',
  <X extends ArrayLike>(x: X): SlogdetResult<FactorOf<X>> => {
    const a = requireSquare(toFactorable(x));
    const [sign, log] = [allocate(withSides(a), a.dtype), allocate(withSides(a), realOf(a.dtype))];
    emit(DETERMINANT, [sign, log], [a]);
    return { sign: wrap(sign), logabsdet: wrap(log) };
  },
);
