// Distances between points. At a distance of 0, the slope counts as 0.

import type { NDArray } from '../../core/ndarray.js';
import { vectorNorm } from '../../linalg/norm.js';
import { where } from '../../ops/elementwise/where.js';
import { scope } from '../../ops/memory/lifetime.js';
import type { Metric } from '../../ops/models/cdist.js';
import type { NearestMetric } from '../../ops/search/nearest.js';
import { concatenate } from '../../ops/shape/join.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import { type Backward, type Rules, rule, type Shares, ZERO } from '../rule.js';
import { widened } from './elementwise.js';

/** The most differences of coordinates to hold at once, unless one coordinate has more. */
const MAX_DIFFERENCES = 2 ** 18;

const unit = (x: NDArray): NDArray => x.divide(vectorNorm(x, { axis: -1, keepdims: true }));

/** For each point of `a`, the weighted sum of its differences from those of `b`, or of their signs. */
function sumDifferences(a: NDArray, b: NDArray, weights: NDArray, takesSigns: boolean): NDArray {
  const depth = a.shape[a.ndim - 1];
  const step = Math.ceil(MAX_DIFFERENCES / weights.size);
  const sumFrom = (start: number): NDArray => {
    const [own, others] = [a, b].map((x) =>
      sliceAlong(x, x.ndim - 1, start, Math.min(step, depth - start)),
    );
    const differences = own.expandDims(-2).subtract(others.expandDims(-3));
    return (takesSigns ? differences.sign() : differences).multiply(weights.expandDims(-1)).sum(-2);
  };
  const parts = Array.from({ length: Math.ceil(depth / step) }, (_, at) =>
    scope(() => sumFrom(at * step)),
  );
  return concatenate(parts, -1);
}

/** The same sum of differences from a matrix product. Its terms cancel, so they are centred and wide. */
function sumDifferencesByProduct(...given: NDArray[]): NDArray {
  const [a, b, weights] = given.map((x) => x.astype('float64'));
  const origin = b.mean({ axis: -2, keepdims: true });
  const totals = weights.sum({ axis: -1, keepdims: true });
  return a
    .subtract(origin)
    .multiply(totals)
    .subtract(weights.matmul(b.subtract(origin)));
}

function pullDistances({
  g,
  inputs,
  results: [y],
  attributes: { metric },
  through,
}: Backward<{ metric: Metric }>): Shares {
  const isEmpty = g.size === 0 || inputs[0].size === 0;
  if (metric === 'hamming' || metric === 'jaccard' || isEmpty) return [ZERO, ZERO];
  const outer = widened(g);
  const working = (x: NDArray): NDArray => x.astype(outer.dtype);
  if (metric === 'cosine') {
    return through((a, b) =>
      unit(working(a))
        .matmul(unit(working(b)).swapaxes(-1, -2))
        .negative(),
    );
  }
  const [a, b] = inputs.map(working);
  let weights = metric === 'sqeuclidean' ? outer.multiply(2) : outer;
  if (metric === 'euclidean') weights = outer.divideNoNan(widened(y));
  const takesSigns = metric === 'cityblock';
  const isDirect = takesSigns || g.size * a.shape[a.ndim - 1] <= MAX_DIFFERENCES;
  const sum = (own: NDArray, others: NDArray, each: NDArray): NDArray =>
    isDirect
      ? sumDifferences(own, others, each, takesSigns)
      : sumDifferencesByProduct(own, others, each);
  return [() => sum(a, b, weights), () => sum(b, a, weights.swapaxes(-1, -2))];
}

/** Up to a constant. */
function scoresOfPairs(metric: NearestMetric, a: NDArray, b: NDArray): NDArray {
  if (metric === 'dot') return a.multiply(b).sum(-1);
  if (metric === 'cosine') return unit(a).multiply(unit(b)).sum(-1).negative();
  const differences = a.subtract(b);
  return metric === 'euclidean'
    ? vectorNorm(differences, { axis: -1 })
    : differences.square().sum(-1);
}

/** Only the rows that were found are scored again. */
function pullNearest({
  g,
  inputs,
  results: [, indices],
  attributes: { metric },
  through,
}: Backward<{ metric: NearestMetric }>): Shares {
  if (inputs[1].size === 0) return inputs.map(() => ZERO);
  const isFound = indices.greaterEqual(0).expandDims(-1);
  return through((queries, rows, scales?: NDArray) => {
    let found = rows.take(indices, { axis: 0 }).astype(g.dtype);
    if (scales !== undefined && scales.dtype !== 'bool') {
      found = where(isFound, found, 1).multiply(
        where(isFound, scales.take(indices).expandDims(-1), 1),
      );
    }
    const [a, b] = [queries.astype(g.dtype).expandDims(-2), found].map((x) => where(isFound, x, 1));
    return scoresOfPairs(metric, a, b);
  });
}

export const DISTANCES: Rules = {
  cdist: rule('all', pullDistances),
  nearest: rule('all', pullNearest),
};
