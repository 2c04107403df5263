import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';
import { quotientOf, workingFloat } from '../core/promotion.js';
import { wrap } from '../memory/scope.js';
import type { FloatResult } from '../ops/models/lanes.js';
import { readOptions } from '../ops/support/arguments.js';
import { toReduction } from '../ops/support/reduction.js';
import { DIVIDE } from '../primitives/elementwise/common.js';
import { elementwise } from '../primitives/elementwise/define.js';
import { EUCLIDEAN_NORM } from '../primitives/linalg/norm.js';
import { scalarView } from '../primitives/support/constants.js';
import { castTo } from '../primitives/support/copy.js';
import { withNewAxes } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { toRealView } from './layer-arguments.js';

export interface NormalizeOptions {
  /** The axes that a vector runs along, or `null` for all. @default Axis 1, or 0 if `x` has no other */
  axis?: Integers | null;
}

const MAXIMUM = elementwise('maximum');
const LEAST_LENGTH = 1e-12;

/**
 * Each vector divided by its Euclidean length, or by 1e-12 if that is larger, so that zeros stay zeros.
 * @example nd.nn.normalize([[3, 4], [0, 0]]) // => [[0.6, 0.8], [0, 0]]
 */
export const normalize = op(
  'nn.normalize',
  <X extends ArrayLike>(x: X, options?: NormalizeOptions): NDArray<FloatResult<X>> => {
    const given = readOptions(options, ['axis']);
    const source = toRealView(x, 'the input', 1);
    const { axis = Math.min(1, source.rank - 1) } = given;
    const { axes } = toReduction(source.shape, axis, true);
    const dtype = workingFloat(source.dtype);
    const lengths = EUCLIDEAN_NORM([castTo(source, dtype)], { axes });
    const divisors = MAXIMUM([lengths, scalarView(LEAST_LENGTH, dtype)], { dtype });
    const as = quotientOf(source.dtype);
    return wrap(DIVIDE([source, withNewAxes(divisors, axes)], { dtype, as }));
  },
);
