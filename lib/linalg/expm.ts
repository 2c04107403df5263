import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { EXPM } from '../primitives/linalg/expm.js';
import { op } from '../runtime/op.js';
import { type FactorOf, requireSquare, toFactorable } from './operands.js';

/**
 * The matrix exponential, `I + A + A²/2! + …`. `nd.exp` is that of each element.
 * @example nd.linalg.expm([[0, 2], [0, 0]]) // => [[1, 2], [0, 1]]
 */
export const expm = op(
  'linalg.expm',
  <X extends ArrayLike>(x: X): NDArray<FactorOf<X>> =>
    wrap(EXPM([requireSquare(toFactorable(x))], undefined)),
);
