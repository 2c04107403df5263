import { binary } from './binary.js';

/**
 * The regularised lower incomplete gamma function of shape `a` at `b`: SciPy's `gammainc`.
 * @example nd.igamma(1, [0, 1]) // => [0, 0.632…]
 */
export const igamma = binary('igamma', 'float');

/**
 * `1 - igamma(a, b)`, accurate where it is small: SciPy's `gammaincc`.
 * @example nd.igammac(1, [0, 1]) // => [1, 0.367…]
 */
export const igammac = binary('igammac', 'float');
