import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, FloatOf } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { op } from '../../runtime/op.js';
import { readOptions, toChoice } from '../support/arguments.js';
import type { UfuncOptions } from './apply.js';
import { unary } from './unary.js';

type GeluOptions = {
  /** `'tanh'` uses the formula with `tanh` in place of the exact function. @default 'none' */
  approximate?: 'none' | 'tanh';
};

/**
 * `x` where it is positive or NaN, and 0 elsewhere.
 * @example nd.relu([-1, 0, 2]) // => [0, 0, 2]
 */
export const relu = unary('relu', 'same');

/**
 * The logistic function, `1 / (1 + exp(-x))`.
 * @example nd.sigmoid([0, 1000, -1000]) // => [0.5, 1, 0]
 */
export const sigmoid = unary('sigmoid', 'float');

/**
 * `log(1 + exp(x))`, without needless overflow.
 * @example nd.softplus([0, 1000]) // => [0.693…, 1000]
 */
export const softplus = unary('softplus', 'float');

const GELU = { none: unary('gelu', 'float'), tanh: unary('geluTanh', 'float') };

/**
 * `x` times the standard normal distribution function of `x`. With `approximate: 'tanh'` it is
 * `x (1 + tanh(√(2/π) (x + 0.044715 x³))) / 2`.
 * @example nd.gelu([0, 1]) // => [0, 0.8413…]
 * @example nd.gelu(1, { approximate: 'tanh' }) // => 0.8411…
 */
export const gelu = op(
  'gelu',
  <X extends ArrayLike, T extends DType = FloatOf<DTypeOf<X>>, O extends DType = T>(
    x: X,
    options?: UfuncOptions<O, T> & GeluOptions,
  ): NDArray<NoInfer<O>> => {
    const { approximate, ...rest } = readOptions(options, ['approximate', 'out', 'dtype', 'where']);
    return GELU[toChoice(approximate, 'approximate', ['none', 'tanh'], 'none')](x, rest);
  },
);
