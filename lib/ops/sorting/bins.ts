// What the histograms share: the edges along one axis, weights, and densities.

import type { DType } from '../../../types/dtype.js';
import { type DTypeInfo, dtypes, requireReal } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { workingFloat } from '../../core/promotion.js';
import { sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { DIVIDE } from '../../primitives/elementwise/common.js';
import type { ReductionAttributes } from '../../primitives/reductions/define.js';
import { MAX, MIN } from '../../primitives/reductions/extrema.js';
import { BIN_EDGES, CHECK_EDGES } from '../../primitives/sorting/histogram.js';
import { scalarView } from '../../primitives/support/constants.js';
import { castTo } from '../../primitives/support/copy.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { sliced, withNewAxes } from '../../primitives/support/views.js';
import { divide } from '../elementwise/division.js';
import { sum } from '../reductions/sum-prod.js';
import { toInteger } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requireList } from '../support/lists.js';
import { stepsAlong } from '../support/steps.js';

export type EqualEdgeOf<D extends DType> = D extends 'float16' | 'bfloat16' | 'float32'
  ? 'float32'
  : 'float64';

/** The last inputs of a primitive that counts: the weights, if there are any. */
export function weightsFor(source: View, weights: unknown): View[] {
  if (weights === undefined) return [];
  const view = toView(weights);
  requireReal(view.dtype, 'weights');
  if (!sameShape(view.shape, source.shape)) {
    const shapes = `${showShape(view.shape)}, but the values have shape ${showShape(source.shape)}`;
    fail('ERR_ND_SHAPE', `weights has shape ${shapes}`);
  }
  return [view];
}

export function extremeOf(extreme: Apply<ReductionAttributes>, list: View): View {
  return extreme([list], { axes: [0], keepdims: true, dtype: list.dtype });
}

/** The first and last edge, as one element each: those given, or else the extreme values. */
export function endsOf(values: View, range: unknown): View[] {
  if (range !== undefined) {
    const ends = toView(range);
    requireReal(ends.dtype, 'range');
    if (!sameShape(ends.shape, [2])) {
      fail('ERR_ND_SHAPE', `range must be two numbers, got shape ${showShape(ends.shape)}`);
    }
    return [0, 1].map((end) => sliced(ends, 0, end, 1));
  }
  if (values.size === 0) return [0, 1].map((end) => scalarView(end, dtypes.float64));
  return [extremeOf(MIN, values), extremeOf(MAX, values)];
}

/** The edges of equal bins, computed in the ends' float dtype and then rounded to `dtype`. */
export function equalEdges(ends: readonly View[], bins: unknown, dtype: DTypeInfo): View {
  const count = toInteger(bins, 'bins');
  if (count < 1) fail('ERR_ND_VALUE', `bins must be at least 1, got ${count}`);
  const floats = ends.map((end) => castTo(end, workingFloat(end.dtype)));
  return BIN_EDGES(floats, { count, dtype });
}

/** A copy of the user's edges. */
export function givenEdges(bins: unknown, range: unknown): View {
  if (range !== undefined) {
    fail('ERR_ND_ARGUMENT', `range ${show(range)} cannot be used with edges as bins`);
  }
  const edges = requireList(toView(bins), 'bins');
  requireReal(edges.dtype, 'bins');
  if (edges.size === 0) fail('ERR_ND_SHAPE', 'bins has no edges');
  return CHECK_EDGES([edges], undefined);
}

/** Each cell's share of the total, over its volume. `edges` has a list for each axis. */
export function densityOf(counts: View, edges: readonly View[]): NDArray {
  const dtype = dtypes.float64;
  const perVolume = edges.reduce((quotient, list, axis) => {
    const widths = stepsAlong(list, 0, dtype);
    return DIVIDE([quotient, withNewAxes(widths, counts.otherAxes([axis]))], { dtype });
  }, counts);
  return divide(wrap(perVolume), sum(wrap(counts)));
}
