/**
 * The base of natural logarithms.
 * @example nd.e === Math.E // => true
 */
export const e: number = Math.E;

/**
 * The ratio of a circle's circumference to its diameter.
 * @example nd.pi === Math.PI // => true
 */
export const pi: number = Math.PI;

/**
 * The Euler–Mascheroni constant.
 * @example nd.eulerGamma // => 0.577…
 */
export const eulerGamma: number = 0.5772156649015329;

/**
 * Positive infinity.
 * @example nd.inf // => Infinity
 */
export const inf: number = Number.POSITIVE_INFINITY;

/**
 * Not a number.
 * @example Number.isNaN(nd.nan) // => true
 */
export const nan: number = Number.NaN;

/**
 * `null`, which as an index adds an axis.
 * @example nd.zeros(3).get(':', nd.newaxis).shape // => [3, 1]
 */
export const newaxis: null = null;
