// Quantiles, interpolation, and weighted counts.

import { dtypes } from '../../core/dtype.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { range, sizeOf } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { zeros } from '../../ops/creation/filled.js';
import { arange } from '../../ops/creation/ranges.js';
import { where } from '../../ops/elementwise/where.js';
import { takeAlongAxis } from '../../ops/indexing/take.js';
import { concatenate } from '../../ops/shape/join.js';
import { searchsorted } from '../../ops/sorting/search.js';
import { cellsOf, histogramInputs } from '../../primitives/sorting/histogram.js';
import type { QuantileAttributes } from '../../primitives/sorting/quantile.js';
import { type Backward, type Rules, rule, type Shares, ZERO } from '../rule.js';
import { AS_IT_IS } from './views.js';

/** Among n values, a continuous method's position moves by n plus this as its level goes from 0 to 1. */
const EXTRA_SPANS: Partial<Record<QuantileAttributes['method'], number>> = {
  linear: -1,
  interpolatedInvertedCdf: 0,
  hazen: 0,
  weibull: 1,
  medianUnbiased: 1 / 3,
  normalUnbiased: 1 / 4,
};

function pullQuantile({
  g,
  inputs: [given, levels],
  attributes,
  again,
  through,
}: Backward<QuantileAttributes>): Shares {
  const { axes, method, whole } = attributes;
  if (given.size === 0 || g.size === 0) return [ZERO, ZERO];
  const length = sizeOf(axes.map((axis) => given.shape[axis]));
  // Each lane is a column, as each has a column of results.
  const asColumns = (x: NDArray): NDArray =>
    x.transpose([...axes, ...viewOf(x).otherAxes(axes)]).reshape([length, -1]);
  const lanes = asColumns(given);
  const order = lanes.argsort(0);
  const isMissing = takeAlongAxis(lanes, order, { axis: 0 }).isnan();
  // The quantiles of the ranks are the positions that the method reads. A NaN comes from the last.
  const ranks = where(isMissing, NaN, arange(length).expandDims(1));
  const found = again([ranks, levels.reshape([-1])], {
    axes: [0],
    keepdims: false,
    dtype: dtypes.float64,
  });
  const positions = where(found.isnan(), length - 1, found);
  const fractions = positions.subtract(positions.floor());
  const places = [positions.floor(), positions.ceil()].map((rank) =>
    takeAlongAxis(order, rank.astype('int64'), { axis: 0 }),
  );
  const neighbours = (columns: NDArray): NDArray[] =>
    places.map((each) => takeAlongAxis(columns, each, { axis: 0 }).astype('float64'));

  const interpolated = (x: NDArray): NDArray => {
    const [low, high] = neighbours(asColumns(x));
    return low.add(high.subtract(low).multiply(fractions)).reshape(g.shape);
  };
  const extraSpan = EXTRA_SPANS[method];
  const ofLevels = (): NDArray => {
    const [low, high] = neighbours(lanes);
    const spans = isMissing
      .logicalNot()
      .sum(0)
      .astype('float64')
      .add(extraSpan as number);
    const slopes = high.subtract(low).multiply(spans.divide(whole));
    return slopes.multiply(g.reshape(slopes.shape)).sum(1).reshape(levels.shape);
  };
  return [() => through(interpolated)[0] as NDArray, extraSpan === undefined ? ZERO : ofLevels];
}

/** `interp` from simpler ops. At a knot, it follows the line to the right, if there is one. */
function piecewiseLinear(...inputs: NDArray[]): NDArray {
  const [x, knots] = inputs.slice(0, 2).map((each) => each.astype('float64'));
  const [heights, left, right] = inputs.slice(2);
  const last = knots.size - 1;
  const next = searchsorted(knots, x, { side: 'right' }).minimum(last);
  const previous = next.subtract(1).maximum(0);
  const [x0, x1, y0, y1] = [knots, heights].flatMap((list) => [
    list.take(previous),
    list.take(next),
  ]);
  const [isBefore, isAfter] = [x.less(knots.get(0)), x.greater(knots.get(last))];
  const hasNoLine = isBefore.logicalOr(isAfter).logicalOr(x0.equal(x1));
  const fractions = where(hasNoLine, 1, x.subtract(x0)).divide(
    where(hasNoLine, 1, x1.subtract(x0)),
  );
  const line = y0.add(y1.subtract(y0).multiply(fractions));
  return where(isBefore, left.reshape([]), where(isAfter, right.reshape([]), line));
}

/** Each weight gets its bin's cotangent. The bin -1 is none, and reads a 0 after the last. */
const ofWeights = (g: NDArray, bins: NDArray, shape: readonly number[]): NDArray =>
  concatenate([g, zeros([1])])
    .take(bins.astype('int64'))
    .reshape(shape);

export const STATISTICS: Rules = {
  quantile: rule('inputs', pullQuantile),
  // Each of the middle two gets half, and they may be one element.
  complexMedian: rule('results', ({ g, results: [, places], types: [{ shape }] }) => {
    const isMiddle = places.expandDims(-1).equal(arange(shape[shape.length - 1]));
    return [where(isMiddle, g.multiply(0.5).expandDims(-1), 0).sum(-2)];
  }),
  interp: rule('inputs', ({ through }) => through(piecewiseLinear)),
  bincount: rule([0], ({ g, inputs: [bins], types }) => [
    ZERO,
    () => ofWeights(g, bins, types[1].shape),
  ]),
  histogram: rule(
    ({ inputs }) => range(inputs.length - histogramInputs(inputs).weights.length),
    ({ g, inputs, types }) => {
      const { coordinates, edges } = histogramInputs(inputs);
      const cells = (): NDArray => wrap(cellsOf(coordinates.map(viewOf), edges.map(viewOf)));
      return [
        ...[...coordinates, ...edges].map(() => ZERO),
        () => ofWeights(g.reshape([g.size]), cells(), types[types.length - 1].shape),
      ];
    },
  ),
  checkEdges: AS_IT_IS,
  binEdges: rule<{ count: number }>('nothing', ({ g, attributes: { count } }) => {
    const ofLast = g.multiply(arange(count + 1).divide(count)).sum();
    return [g.sum().subtract(ofLast), ofLast];
  }),
  'cov.checkWeights': AS_IT_IS,
};
