// Symmetric windows, in float64.

import { dtypes } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { rampView } from '../../primitives/creation/ranges.js';
import { COSINE_WINDOW, TRIANGULAR_WINDOW } from '../../primitives/signal/windows.js';
import { op } from '../../runtime/op.js';
import { ones } from '../creation/filled.js';
import { i0e } from '../elementwise/bessel.js';
import { toInteger, toNumber } from '../support/arguments.js';

export type Window = (length: number | bigint) => NDArray<'float64'>;

/** @internal Each sample's signed distance from the middle of a window, in samples. */
export function offsetsFromMiddle(length: number): NDArray<'float64'> {
  return wrap(rampView(length, (1 - length) / 2, 1, dtypes.float64));
}

function windowOp(name: string, make: (length: number) => View): Window {
  return op<Window>(name, (length) => wrap(make(Math.max(toInteger(length, 'length'), 0))));
}

function cosineWindowOp(name: string, weights: readonly number[]): Window {
  return windowOp(name, (length) => COSINE_WINDOW([], { length, weights }));
}

/**
 * The Hann window: one period of a raised cosine, 0 at both ends.
 * @example nd.hanning(5) // => [0, 0.5, 1, 0.5, 0]
 */
export const hanning = cosineWindowOp('hanning', [0.5, 0.5]);

/**
 * The Hamming window: a cosine raised to 0.08 at the ends.
 * @example nd.hamming(3) // => [0.0800…, 1, 0.0800…]
 */
export const hamming = cosineWindowOp('hamming', [0.54, 0.46]);

/**
 * The Blackman window: two cosines, for lower side lobes.
 * @example nd.blackman(5).item(1) // => 0.3400…
 */
export const blackman = cosineWindowOp('blackman', [0.42, 0.5, 0.08]);

/**
 * The Bartlett window: a triangle, 0 at both ends.
 * @example nd.bartlett(5) // => [0, 0.5, 1, 0.5, 0]
 */
export const bartlett = windowOp('bartlett', (length) => TRIANGULAR_WINDOW([], { length }));

/**
 * The Kaiser window, whose side lobes fall and whose main lobe widens as `beta` grows from 0.
 * @example nd.kaiser(3, 2) // => [0.4386…, 1, 0.4386…]
 */
export const kaiser = op('kaiser', (length: number | bigint, beta: number): NDArray<'float64'> => {
  const count = Math.max(toInteger(length, 'length'), 0);
  const peak = Math.abs(toNumber(beta, 'beta'));
  if (!Number.isFinite(peak)) fail('ERR_ND_VALUE', `beta must be finite, got ${peak}`);
  if (count <= 1) return ones(count);
  const positions = offsetsFromMiddle(count).divide((count - 1) / 2);
  const arc = positions.square().negative().add(1).sqrt().multiply(peak);
  // i0(arc) / i0(peak), of which both would overflow for a large beta.
  return i0e(arc).divide(i0e(peak)).multiply(arc.subtract(peak).exp());
});
