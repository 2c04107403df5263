import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { withEntry } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { BLANK } from '../../primitives/creation/blank.js';
import { resolveIndices } from '../../primitives/indexing/indices.js';
import { REDUCEAT } from '../../primitives/reductions/reduceat.js';
import { scalarView } from '../../primitives/support/constants.js';
import { CAST, castTo } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { toIndexArray } from '../indexing/positions.js';
import type { AfterAxis, AxisOr } from '../support/axis-options.js';
import { resultOf, toOut } from '../support/output.js';
import { type AccumulateOptions, readAlongAxis } from './accumulate.js';
import {
  COMBINES,
  type Folded,
  type FoldingOpName,
  neutralOf,
  toFolding,
  toSteps,
} from './foldings.js';
import { reduceRangesByPairs } from './trees.js';

/**
 * As `ufunc.reduce`, for the range from each of `indices` to the next, and from the last to the end
 * of the axis. Where the next index is no larger, the result is the one element at the index.
 * @example nd.ufunc.reduceat('add', [1, 2, 3, 4, 5], [0, 2]) // => [3, 12]
 * nd.ufunc.reduceat('maximum', [1, 9, 3, 4], [2, 0, 3]) // => [3, 9, 4]
 */
export const reduceat = op(
  'ufunc.reduceat',
  <
    N extends FoldingOpName,
    X extends ArrayLike,
    T extends DType = Folded<N, DTypeOf<X>>,
    O extends DType = T,
  >(
    op: N,
    x: X,
    indices: ArrayLike,
    axisOrOptions?: AxisOr<AccumulateOptions<O, T>>,
    options?: AfterAxis<AccumulateOptions<O, T>>,
  ): NDArray<NoInfer<O>> => {
    const folding = toFolding(op);
    const { source, axis, dtype, out } = readAlongAxis(folding, x, axisOrOptions, options);
    const given = toIndexArray(indices, 'indices');
    if (given.rank !== 1) {
      fail('ERR_ND_SHAPE', `indices must have one axis, got shape ${showShape(given.shape)}`);
    }
    const target = toOut(out);
    const starts = resolveIndices(given, source.shape[axis], 'nonNegative', axis);
    const combine = COMBINES[folding.name];
    if (combine) {
      return resultOf(out, REDUCEAT([castTo(source, dtype), starts], { axis, combine }, target));
    }
    const shape = withEntry(source.shape, axis, starts.size);
    if (shape.includes(0)) return resultOf(out, BLANK([], { shape, dtype }, target));
    const steps = toSteps(source, dtype);
    const neutral = wrap(scalarView(neutralOf(folding.name, dtype), viewOf(steps).dtype));
    const totals = reduceRangesByPairs(folding.apply, neutral, steps, wrap(starts), axis);
    return resultOf(out, CAST([viewOf(totals)], { dtype }, target));
  },
);
