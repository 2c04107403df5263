// The parts of complex numbers. A real number counts as one whose imaginary part is 0.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, FloatOf, RealOf } from '../../../types/promotion.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { floatOf } from '../../core/promotion.js';
import { wrap } from '../../memory/scope.js';
import { scalarView } from '../../primitives/support/constants.js';
import { FILL } from '../../primitives/support/copy.js';
import { complexPart, readOnly } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toBoolean } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import type { OutOptions } from '../support/output.js';
import { binaryBody } from './binary.js';
import { always, type UnaryBody, unary, unaryBody, unchanged } from './unary.js';

type AngleOptions = {
  /** Whether the result is in degrees, and not in radians. @default false */
  deg?: boolean;
};

function byKind(forComplex: UnaryBody, forReal: UnaryBody): UnaryBody {
  return (x, dtype, out) => (dtype.kind === 'complex' ? forComplex : forReal)(x, dtype, out);
}

/**
 * The real parts, as a view.
 * @example nd.real([{ re: 1, im: 2 }]) // => [1]
 */
export const real = op('real', <X extends ArrayLike>(x: X): NDArray<RealOf<DTypeOf<X>>> => {
  const view = toView(x);
  return wrap(view.dtype.kind === 'complex' ? complexPart(view, 0) : view);
});

/**
 * The imaginary parts, as a view. A real array gives read-only zeros.
 * @example nd.imag([{ re: 1, im: 2 }]) // => [2]
 */
export const imag = op('imag', <X extends ArrayLike>(x: X): NDArray<RealOf<DTypeOf<X>>> => {
  const view = toView(x);
  if (view.dtype.kind === 'complex') return wrap(complexPart(view, 1));
  const { shape, dtype } = view;
  return wrap(readOnly(FILL([scalarView(0, dtype)], { shape, dtype })));
});

/**
 * The complex conjugate.
 * @example nd.conj({ re: 1, im: 2 }) // => { re: 1, im: -2 }
 */
export const conj = unary('conj', 'numeric', byKind(unaryBody('conj'), unchanged));

/**
 * Another name for `conj`.
 * @example nd.conjugate([1, 2]) // => [1, 2]
 */
export const conjugate = conj;

/**
 * Whether the imaginary part is 0.
 * @defaultOf dtype 'bool'
 * @example nd.isreal([1, { re: 1, im: 2 }]) // => [true, false]
 */
export const isreal = unary('isreal', 'test', byKind(unaryBody('isreal'), always(true)));

/**
 * Whether the imaginary part is not 0.
 * @defaultOf dtype 'bool'
 * @example nd.iscomplex([1, { re: 1, im: 2 }]) // => [false, true]
 */
export const iscomplex = unary('iscomplex', 'test', byKind(unaryBody('iscomplex'), always(false)));

const arctan2 = binaryBody('arctan2');
const inRadians = byKind(unaryBody('angle'), (x, dtype, out) => arctan2(0, x, dtype, out));
const toDegrees = unaryBody('rad2deg');

/**
 * The angle from the positive real axis, in [-π, π], or in degrees with `deg: true`.
 * @example nd.angle([{ re: 0, im: 1 }, -1], { deg: true }) // => [90, 180]
 */
export const angle = op(
  'angle',
  <X extends ArrayLike, O extends DType = RealOf<FloatOf<DTypeOf<X>>>>(
    x: X,
    options?: OutOptions<O> & AngleOptions,
  ): NDArray<NoInfer<O>> => {
    const { deg, out } = readOptions(options, ['deg', 'out']);
    const view = toView(x);
    const dtype = floatOf(view.dtype);
    if (!toBoolean(deg, 'deg', false)) return inRadians(view, dtype, out) as NDArray<O>;
    const radians = viewOf(inRadians(view, dtype, undefined));
    return toDegrees(radians, radians.dtype, out) as NDArray<O>;
  },
);
