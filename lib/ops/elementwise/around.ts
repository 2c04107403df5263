import { round } from './round.js';

/**
 * NumPy's other name for `round`.
 * @example nd.around([3.14159, 1234], 2) // => [3.14, 1234]
 */
export const around = round;
