// Symmetric windows, in float64.

import { dtypes } from '../../core/dtype.js';
import type { NDArray } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { allocate, emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { toInteger } from '../support/arguments.js';

export type Window = (length: number | bigint) => NDArray<'float64'>;

const COSINE = kernel('cosineWindow');

function windowOp(name: string, shape: Kernel, weights?: readonly number[]): Window {
  return op<Window>(name, (length) => {
    const result = allocate([Math.max(toInteger(length, 'length'), 0)], dtypes.float64);
    emit(shape, [result], [], weights);
    return wrap(result);
  });
}

/**
 * The Hann window: one period of a raised cosine, 0 at both ends.
 * @example nd.hanning(5) // => [0, 0.5, 1, 0.5, 0]
 */
export const hanning = windowOp('hanning', COSINE, [0.5, 0.5]);

/**
 * The Hamming window: a cosine raised to 0.08 at the ends.
 * @example nd.hamming(3) // => [0.0800…, 1, 0.0800…]
 */
export const hamming = windowOp('hamming', COSINE, [0.54, 0.46]);

/**
 * The Blackman window: two cosines, for lower side lobes.
 * @example nd.blackman(5).item(1) // => 0.3400…
 */
export const blackman = windowOp('blackman', COSINE, [0.42, 0.5, 0.08]);

/**
 * The Bartlett window: a triangle, 0 at both ends.
 * @example nd.bartlett(5) // => [0, 0.5, 1, 0.5, 0]
 */
export const bartlett = windowOp('bartlett', kernel('triangularWindow'));
