import { sigmoid } from '../ops/elementwise/activations.js';
import { igamma, igammac } from '../ops/elementwise/incomplete-gamma.js';
import { lgamma } from '../ops/elementwise/special.js';
import { digamma } from './gamma.js';

export { i0, i0e } from '../ops/elementwise/bessel.js';
export { xlog1py, xlogy } from '../ops/elementwise/binary-math.js';
export { erf, erfc } from '../ops/elementwise/special.js';
export { logsumexp } from '../ops/models/softmax.js';
export * from './bessel.js';
export * from './beta.js';
export * from './gamma.js';
export * from './normal.js';
export * from './student.js';
export * from './zeta.js';

// Other names are given here, since in a lazy part each would get a stub of its own.

/**
 * SciPy's other name for `digamma`.
 * @example nd.special.psi(2) // => 0.422…
 */
export const psi = digamma;

/**
 * SciPy's name for `lgamma`.
 * @example nd.special.gammaln([1, 5]) // => [0, 3.178…]
 */
export const gammaln = lgamma;

/**
 * SciPy's name for `igamma`.
 * @example nd.special.gammainc(1, 1) // => 0.632…
 */
export const gammainc = igamma;

/**
 * SciPy's name for `igammac`. The p-value of a chi-squared statistic is `gammaincc(df / 2, x / 2)`.
 * @example nd.special.gammaincc(0.5, 3.84 / 2) // => 0.0500…
 */
export const gammaincc = igammac;

/**
 * SciPy's name for `sigmoid`.
 * @example nd.special.expit([0, 2]) // => [0.5, 0.880…]
 */
export const expit = sigmoid;
