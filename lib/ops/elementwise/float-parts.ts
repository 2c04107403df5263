// Taking numbers apart, and putting them together.

import type { DType } from '../../../types/dtype.js';
import type { BinaryResult, DTypeOf, FloatOf } from '../../../types/promotion.js';
import { dtypes, requireReal } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { floatOf, widenHalf } from '../../core/promotion.js';
import { dtypeOfScalar } from '../../core/scalar.js';
import { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { ADD, SUBTRACT } from '../../primitives/elementwise/common.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { scalarView } from '../../primitives/support/constants.js';
import { castTo } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { operandView, toOperand } from '../support/operands.js';
import { applyElementwise, applyWhere, UFUNC_OPTIONS, type UfuncOptions } from './apply.js';
import { floorDivide, remainder } from './division.js';
import { computedDType } from './float-function.js';
import { realOnly, unary } from './unary.js';

const MANTISSA = elementwise('mantissa');
const EXPONENT = elementwise('exponent');
const LDEXP = elementwise('ldexp');
const FRACTIONAL = elementwise('fractional');
const TRUNC = elementwise('trunc');
const COPYSIGN = elementwise('copysign');
const NEXTAFTER = elementwise('nextafter');

type FloatArray<X> = NDArray<FloatOf<DTypeOf<X>>>;

/**
 * `x` as `mantissa * 2 ** exponent`, with a mantissa from 0.5 up to 1 in size. Zero, the infinities
 * and NaN are their own mantissas, with the exponent 0.
 * @example nd.frexp([8, -0.75]).mantissa // => [0.5, -0.75]
 * nd.frexp([8, -0.75]).exponent // => [4, 0]
 */
export const frexp = op(
  'frexp',
  <X extends ArrayLike>(x: X): { mantissa: FloatArray<X>; exponent: NDArray<'int32'> } => {
    const view = toView(x);
    const dtype = floatOf(view.dtype);
    return {
      mantissa: wrap(MANTISSA([view], { dtype })),
      exponent: wrap(EXPONENT([view], { dtype, as: dtypes.int32 })),
    };
  },
);

/**
 * `x * 2 ** exponent`, rounded once, in the float dtype of `x`. An exponent that is not whole gives NaN.
 * @example nd.ldexp([0.5, -0.75], [4, 0]) // => [8, -0.75]
 */
export const ldexp = op(
  'ldexp',
  <X extends ArrayLike, T extends DType = FloatOf<DTypeOf<X>>, O extends DType = T>(
    x: X,
    exponent: ArrayLike,
    options?: UfuncOptions<O, T>,
  ): NDArray<NoInfer<O>> => {
    const { out, dtype: requested, where } = readOptions(options, UFUNC_OPTIONS);
    const [base, power] = [toOperand(x), toOperand(exponent)];
    const as = computedDType([base], requested, floatOf);
    requireReal(as);
    requireReal(power instanceof View ? power.dtype : dtypeOfScalar(power));
    // A half type would round the exponent.
    const dtype = widenHalf(as);
    const source = operandView(base, as);
    const inputs = [dtype === as ? source : castTo(source, as), operandView(power, dtype)];
    if (where === undefined) return applyElementwise(LDEXP, inputs, { dtype, as }, out);
    return applyWhere(where, out, () =>
      applyElementwise(LDEXP, inputs, { dtype, as }),
    ) as NDArray<O>;
  },
);

/**
 * The parts of `x` after and before the point, each with the sign of `x`.
 * @example nd.modf([2.5, -1.25]).fractional // => [0.5, -0.25]
 * nd.modf([2.5, -1.25]).integral // => [2, -1]
 */
export const modf = op(
  'modf',
  <X extends ArrayLike>(x: X): { fractional: FloatArray<X>; integral: FloatArray<X> } => {
    const view = toView(x);
    const dtype = floatOf(view.dtype);
    return {
      fractional: wrap(FRACTIONAL([view], { dtype })),
      integral: wrap(TRUNC([view], { dtype })),
    };
  },
);

/**
 * `floorDivide(a, b)` and `remainder(a, b)`.
 * @example nd.divmod([7, -7], 3).quotient // => [2, -3]
 * nd.divmod([7, -7], 3).remainder // => [1, 2]
 */
export const divmod = op(
  'divmod',
  <A extends ArrayLike, B extends ArrayLike>(
    a: A,
    b: B,
  ): {
    quotient: NDArray<BinaryResult<'numeric', A, B>>;
    remainder: NDArray<BinaryResult<'numeric', A, B>>;
  } => {
    // A nested array is read only once.
    const [left, right] = [a, b].map(toOperand).map((x) => (x instanceof View ? wrap(x) : x));
    return {
      quotient: floorDivide(left as A, right as B),
      remainder: remainder(left as A, right as B),
    };
  },
);

/**
 * The gap from `x` to the next float away from zero, which is negative for a negative `x`. An infinity
 * gives NaN.
 * @example nd.spacing([1, -(2 ** 53)]) // => [2.220446049250313e-16, -2]
 */
export const spacing = unary(
  'spacing',
  'float',
  realOnly((x, dtype, out) => {
    // Adding 0 turns -0 into 0.
    const from = ADD([x, scalarView(0, dtype)], { dtype });
    const outward = COPYSIGN([scalarView(Infinity, dtype), from], { dtype });
    const next = NEXTAFTER([from, outward], { dtype });
    return applyElementwise(SUBTRACT, [next, from], { dtype }, out);
  }),
);
