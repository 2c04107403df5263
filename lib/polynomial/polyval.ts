import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { promote } from '../core/promotion.js';
import { broadcastPair } from '../core/shape.js';
import type { View } from '../core/view.js';
import { closeScope, openScope, wrap } from '../memory/scope.js';
import type { ProductOf } from '../ops/products/matmul.js';
import { toView, toViewOfRank } from '../ops/support/convert.js';
import { zerosView } from '../primitives/creation/zeros.js';
import { ADD, MULTIPLY } from '../primitives/elementwise/common.js';
import { scalarView } from '../primitives/support/constants.js';
import { sliced, withoutAxes } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';

/** Horner's steps fuse into one pass. Their temporaries are released after each run of this many. */
const STEPS_PER_RUN = 16;

/** Goes on from `total` with the coefficients from `first`. */
function runOfSteps(total: NDArray, p: View, x: View, first: number): NDArray {
  const attributes = { dtype: viewOf(total).dtype };
  const mark = openScope();
  let result: NDArray | undefined;
  try {
    let y = viewOf(total);
    for (let at = first; at < Math.min(first + STEPS_PER_RUN, p.shape[0]); at++) {
      y = ADD([MULTIPLY([y, x], attributes), withoutAxes(sliced(p, 0, at, 1), [0])], attributes);
    }
    result = wrap(y);
    return result;
  } finally {
    closeScope(mark, result);
  }
}

/**
 * A polynomial's value at each element of `x`. `p` has the coefficient of the highest power first. If
 * it has more axes, each `p[k]` is broadcast against `x`.
 * @example nd.polyval([2, 0, 1], [0, 1, 2]) // => [1, 3, 9]
 */
export const polyval = op(
  'polyval',
  <P extends ArrayLike, X extends ArrayLike>(p: P, x: X): NDArray<ProductOf<P, X>> => {
    const [coefficients, points] = [toViewOfRank(p, 1), toView(x)];
    const dtype = promote(coefficients.dtype, points.dtype);
    const shape = broadcastPair(coefficients.shape.slice(1), points.shape);
    if (coefficients.size === 0 || points.size === 0) return wrap(zerosView(shape, dtype));
    let total: NDArray = wrap(scalarView(0, dtype));
    for (let first = 0; first < coefficients.shape[0]; first += STEPS_PER_RUN) {
      const before = total;
      total = runOfSteps(before, coefficients, points, first);
      before.dispose();
    }
    return total as NDArray<ProductOf<P, X>>;
  },
);
