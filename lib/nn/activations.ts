import type { DType } from '../../types/dtype.js';
import type { DTypeOf, FloatOf } from '../../types/promotion.js';
import { isHalf, requireReal } from '../core/dtype.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { widenHalf } from '../core/promotion.js';
import { applyElementwise, type ElementwiseOptions } from '../ops/elementwise/apply.js';
import { unary, unaryDType } from '../ops/elementwise/unary.js';
import { readOptions, toNumber } from '../ops/support/arguments.js';
import { operandView, toOperand } from '../ops/support/operands.js';
import { type Elementwise, elementwise } from '../primitives/elementwise/define.js';
import { scalarView } from '../primitives/support/constants.js';
import { castTo } from '../primitives/support/copy.js';
import { op } from '../runtime/op.js';

export interface LeakyReluOptions<O extends DType = DType, T extends DType = DType>
  extends ElementwiseOptions<O, T> {
  /** What a negative element is multiplied by. @default 0.01 */
  negativeSlope?: number;
}

export interface EluOptions<O extends DType = DType, T extends DType = DType>
  extends ElementwiseOptions<O, T> {
  /** The result approaches `-alpha` as `x` falls. @default 1 */
  alpha?: number;
}

const LEAKY_RELU = elementwise('leakyRelu');
const ELU = elementwise('elu');

/** A half type is computed in float32, so that the coefficient is not rounded to it. */
function withCoefficient<D extends DType>(
  primitive: Elementwise,
  x: unknown,
  coefficient: number,
  options: ElementwiseOptions,
): NDArray<D> {
  const operand = toOperand(x);
  const as = unaryDType('float', operand, options.dtype);
  requireReal(as);
  const dtype = widenHalf(as);
  const source = operandView(operand, as);
  const inputs = [isHalf(as) ? castTo(source, as) : source, scalarView(coefficient, dtype)];
  return applyElementwise(primitive, inputs, { dtype, as }, options.out);
}

/**
 * `x` limited to the range from 0 to 6.
 * @example nd.nn.relu6([-1, 2.5, 9]) // => [0, 2.5, 6]
 */
export const relu6 = unary('relu6', 'float');

/**
 * `x` where it is positive, and `negativeSlope * x` elsewhere.
 * @example nd.nn.leakyRelu([-2, 3], { negativeSlope: 0.25 }) // => [-0.5, 3]
 */
export const leakyRelu = op(
  'nn.leakyRelu',
  <X extends ArrayLike, T extends DType = FloatOf<DTypeOf<X>>, O extends DType = T>(
    x: X,
    options?: LeakyReluOptions<O, T>,
  ): NDArray<NoInfer<O>> => {
    const given = readOptions(options, ['negativeSlope', 'out', 'dtype']);
    const { negativeSlope = 0.01 } = given;
    return withCoefficient(LEAKY_RELU, x, toNumber(negativeSlope, 'negativeSlope'), given);
  },
);

/**
 * `x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere.
 * @example nd.nn.elu([-1, 3], { alpha: 2 }) // => [-1.264…, 3]
 */
export const elu = op(
  'nn.elu',
  <X extends ArrayLike, T extends DType = FloatOf<DTypeOf<X>>, O extends DType = T>(
    x: X,
    options?: EluOptions<O, T>,
  ): NDArray<NoInfer<O>> => {
    const given = readOptions(options, ['alpha', 'out', 'dtype']);
    const { alpha = 1 } = given;
    return withCoefficient(ELU, x, toNumber(alpha, 'alpha'), given);
  },
);

/**
 * `x * sigmoid(x)`, also called swish.
 * @example nd.nn.silu([0, 1]) // => [0, 0.7310…]
 */
export const silu = unary('silu', 'float');

/**
 * `x * tanh(softplus(x))`.
 * @example nd.nn.mish([0, 1]) // => [0, 0.8650…]
 */
export const mish = unary('mish', 'float');

/**
 * `relu6(x + 3) / 6`, which rises in a straight line from 0 at -3 to 1 at 3.
 * @example nd.nn.hardsigmoid([-4, 0, 4]) // => [0, 0.5, 1]
 */
export const hardsigmoid = unary('hardsigmoid', 'float');

/**
 * `x * hardsigmoid(x)`.
 * @example nd.nn.hardswish([-1.5, 0, 4]) // => [-0.375, 0, 4]
 */
export const hardswish = unary('hardswish', 'float');
