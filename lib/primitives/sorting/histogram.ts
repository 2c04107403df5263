// Counting values into bins. An optional last input has a weight for each value, which is added to
// its bin in place of 1.

import { addon } from '../../core/addon.js';
import { type DTypeInfo, dtypes, isInteger } from '../../core/dtype.js';
import { promote } from '../../core/promotion.js';
import type { Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { ADD, choose, EQUAL, MULTIPLY } from '../elementwise/common.js';
import { scalarView } from '../support/constants.js';
import { NO_OUT, primitive } from '../support/define.js';
import type { ArrayType } from '../support/primitive.js';
import { flat } from '../support/rows.js';
import { FIND_BINS } from './search.js';

const BINCOUNT_KERNEL = kernel<{ isStrict: boolean }>('bincount');
const HISTOGRAM_KERNEL = kernel('histogram');
const CHECK_KERNEL = kernel('checkEdges');
const EDGES_KERNEL = kernel('binEdges');

function binsType(shape: Shape, isWeighted: boolean): ArrayType {
  return { shape, dtype: isWeighted ? dtypes.float64 : dtypes.int64 };
}

/** The kernels read the first `count` inputs in any real dtype, but the rest only as float64. */
function packed(inputs: readonly View[], count: number): View[] {
  return inputs.map((input, at) => flat(input, at < count ? input.dtype : dtypes.float64));
}

/**
 * How often each whole number below `count` occurs. Any other value is skipped, or with `isStrict`
 * throws.
 */
export const BINCOUNT = primitive<{ count: number; isStrict: boolean }>({
  name: 'bincount',
  writesTo: NO_OUT,
  result: (inputs, { count }) => binsType([count], inputs.length > 1),
  lower: (target, inputs, attributes) =>
    emit(BINCOUNT_KERNEL, [target], packed(inputs, 1), attributes),
});

/** The inputs of `HISTOGRAM` by their roles. There are one or no `weights`. */
export function histogramInputs<T>(
  inputs: readonly T[],
): Record<'coordinates' | 'edges' | 'weights', T[]> {
  const rank = inputs.length >> 1;
  return {
    coordinates: inputs.slice(0, rank),
    edges: inputs.slice(rank, 2 * rank),
    weights: inputs.slice(2 * rank),
  };
}

/** Each point's cell of a histogram, counted in C order; -1 if there is none. */
export function cellsOf(coordinates: readonly View[], edges: readonly View[]): View {
  const dtype = dtypes.int64;
  const binsOn = (axis: number): View => FIND_BINS([edges[axis], coordinates[axis]], undefined);
  let cells = binsOn(0);
  for (let axis = 1; axis < edges.length; axis++) {
    const bins = binsOn(axis);
    const none = scalarView(-1, dtype);
    const starts = MULTIPLY([cells, scalarView(edges[axis].size - 1, dtype)], { dtype });
    const joined = choose(EQUAL([bins, none], { dtype }), none, ADD([starts, bins], { dtype }));
    cells = choose(EQUAL([cells, none], { dtype }), none, joined);
  }
  return cells;
}

/** The kernel compares in float64, which would merge large integers. */
function needsIntegers(values: View, edges: View): boolean {
  const common = promote(values.dtype, edges.dtype);
  return isInteger(common) && common.itemSize === 8;
}

/**
 * How many points lie in each cell of a grid. The inputs are a list of coordinates for each axis,
 * and then the ascending edges of each.
 */
export const HISTOGRAM = primitive<undefined>({
  name: 'histogram',
  writesTo: NO_OUT,
  result(inputs) {
    const { edges, weights } = histogramInputs(inputs);
    return binsType(
      edges.map(({ size }) => size - 1),
      weights.length > 0,
    );
  },
  lower(target, inputs) {
    const { coordinates, edges, weights } = histogramInputs(inputs);
    const suitsKernel =
      inputs.length < addon.maxOperands &&
      !coordinates.some((values, axis) => needsIntegers(values, edges[axis]));
    if (suitsKernel) emit(HISTOGRAM_KERNEL, [flat(target)], packed(inputs, coordinates.length));
    else {
      const counted = packed([cellsOf(coordinates, edges), ...weights], 1);
      emit(BINCOUNT_KERNEL, [flat(target)], counted, { isStrict: false });
    }
  },
});

/** A copy of a list of edges. Throws unless they ascend. */
export const CHECK_EDGES = primitive<undefined>({
  name: 'checkEdges',
  writesTo: NO_OUT,
  result: ([{ shape, dtype }]) => ({ shape, dtype }),
  lower: (target, [edges]) => emit(CHECK_KERNEL, [target], [flat(edges)]),
});

/**
 * The edges of `count` equal bins between two inputs of one float each. They are computed in the
 * dtype of those, and rounded to `dtype`. Throws unless they are finite and increase.
 */
export const BIN_EDGES = primitive<{ count: number; dtype: DTypeInfo }>({
  name: 'binEdges',
  writesTo: NO_OUT,
  result: (_, { count, dtype }) => ({ shape: [count + 1], dtype }),
  lower: (target, ends) =>
    emit(
      EDGES_KERNEL,
      [target],
      ends.map((end) => end.restride([], [])),
    ),
});
