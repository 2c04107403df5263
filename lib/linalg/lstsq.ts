import type { DType } from '../../types/dtype.js';
import type { RealOf } from '../../types/promotion.js';
import { fail } from '../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { subtract } from '../ops/elementwise/arithmetic.js';
import { real } from '../ops/elementwise/complex.js';
import { vecdot } from '../ops/products/dot.js';
import { readOptions, toNumber } from '../ops/support/arguments.js';
import { toMatrices } from '../ops/support/convert.js';
import { LSTSQ } from '../primitives/linalg/lstsq.js';
import { multiplied } from '../primitives/products/matmul.js';
import { copyOf } from '../primitives/support/copy.js';
import { op } from '../runtime/op.js';
import { asGiven, defaultCutoff, type SolutionOf, toSystem } from './operands.js';

export interface LstsqOptions {
  /**
   * Singular values up to this share of the largest count as zero. It must be below 1, and 0 or
   * less means the dtype's epsilon.
   * @default The longer side times the dtype's epsilon
   */
  rcond?: number;
}

export interface LstsqResult<D extends DType> {
  x: NDArray<D>;
  /** The sum of the squared errors for each column of `b`, whatever the rank. */
  residuals: NDArray<RealOf<D>>;
  rank: NDArray<'int64'>;
  /** The singular values of `a`. */
  s: NDArray<RealOf<D>>;
}

/**
 * The shortest `x` that brings `matmul(a, x)` nearest to `b`, which is one vector or a stack of
 * matrices.
 * @example nd.linalg.lstsq([[0, 1], [1, 1], [2, 1]], [1, 3, 5]).x // => [2.000…, 1.000…]
 */
export const lstsq = op(
  'linalg.lstsq',
  <A extends ArrayLike, B extends ArrayLike>(
    a: A,
    b: B,
    options?: LstsqOptions,
  ): LstsqResult<SolutionOf<A, B>> => {
    const { rcond } = readOptions(options, ['rcond']);
    const system = toSystem(toMatrices(a), b);
    const cutoff = rcond === undefined ? defaultCutoff(system.a) : toNumber(rcond, 'rcond');
    // LAPACK would take 1 or more to mean epsilon.
    if (rcond !== undefined && !(cutoff < 1)) {
      fail('ERR_ND_VALUE', `rcond must be below 1, got ${cutoff}`);
    }
    const [x, rank, s] = LSTSQ([system.a, system.b], { cutoff });
    const errors = subtract(wrap(multiplied(system.a, x)), wrap(system.b));
    return {
      x: wrap(asGiven(x, system)),
      residuals: wrap(copyOf(viewOf(real(vecdot(errors, errors, { axis: -2 }))))),
      rank: wrap(rank),
      s: wrap(s),
    };
  },
);
