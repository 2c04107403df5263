// Reductions and scans.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { type Shape, sizeOf } from '../../core/shape.js';
import { where } from '../../ops/elementwise/where.js';
import { cumulativeProd } from '../../ops/reductions/cumulative.js';
import { concatenate } from '../../ops/shape/join.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import type { ScanAttributes } from '../../primitives/reductions/cumulative.js';
import type { ReducedAxes } from '../../primitives/reductions/define.js';
import {
  type Backward,
  CONSTANT,
  conjugated,
  forEach,
  type Rule,
  type Rules,
  rule,
} from '../rule.js';
import { onlyWhere, unless, widened } from './elementwise.js';
import { AS_IT_IS } from './views.js';

/** A reduction's result, or its cotangent, with size 1 on the reduced axes. */
export const kept = (y: NDArray, { axes, keepdims }: ReducedAxes): NDArray =>
  keepdims ? y : y.expandDims(axes);

const along = ({ axes }: ReducedAxes): { axis: Shape; keepdims: true } => ({
  axis: axes,
  keepdims: true,
});

/** Every element that equals the extreme gets an equal share, as in PyTorch's `amax`. */
const EXTREME = rule<ReducedAxes>('all', ({ g, inputs: [x], results: [y], attributes }) => {
  const extreme = kept(y, attributes);
  const isChosen = x.equal(extreme).logicalOr(x.isnan().logicalAnd(extreme.isnan()));
  const share = widened(kept(g, attributes));
  return [onlyWhere(isChosen, share.divide(isChosen.sum(along(attributes)).astype(share.dtype)))];
});

/** For each element, the product of the others in its lane, with no division. */
export function productsOfOthers(x: NDArray, axes: Shape): NDArray {
  const order = [...viewOf(x).otherAxes(axes), ...axes];
  const moved = x.transpose(order);
  const length = sizeOf(axes.map((axis) => x.shape[axis]));
  const lanes = moved.reshape([...moved.shape.slice(0, x.ndim - axes.length), length]);
  const before = (terms: NDArray): NDArray =>
    sliceAlong(
      cumulativeProd(terms, { axis: -1, includeInitial: true }),
      terms.ndim - 1,
      0,
      length,
    );
  const products = before(lanes).multiply(before(lanes.flip({ axis: -1 })).flip({ axis: -1 }));
  return products.reshape(moved.shape).transpose(order.map((_, axis) => order.indexOf(axis)));
}

function product(skipsNaN: boolean): Rule {
  return rule<ReducedAxes>('inputs', ({ g, inputs: [given, initial], attributes }) => {
    const x = widened(skipsNaN ? where(given.isnan(), 1, given) : given);
    const outer = kept(g, attributes);
    const ofInput = (): NDArray => {
      const others = productsOfOthers(x, attributes.axes);
      const share = outer.multiply(conjugated(initial ? others.multiply(initial) : others));
      return skipsNaN ? unless(given.isnan(), share) : share;
    };
    return [ofInput, () => outer.multiply(conjugated(x.prod(along(attributes))))];
  });
}

type Spread = ReducedAxes & { ddof: number; takesRoot: boolean };

function variance(skipsNaN: boolean): Rule {
  return rule<Spread>('all', ({ g, inputs: [given], results: [y], attributes }) => {
    const { axes, ddof, takesRoot } = attributes;
    const [x, outer, result] = [given, kept(g, attributes), kept(y, attributes)].map((each) =>
      widened(each),
    );
    const deviations = x.subtract(
      skipsNaN ? x.nanmean(along(attributes)) : x.mean(along(attributes)),
    );
    const divisor = skipsNaN
      ? x.isnan().logicalNot().sum(along(attributes)).subtract(ddof).maximum(0).astype(outer.dtype)
      : Math.max(sizeOf(axes.map((axis) => x.shape[axis])) - ddof, 0);
    // A constant lane's standard deviation has a kink, where its slope counts as 0.
    const slope = takesRoot ? outer.divideNoNan(result) : outer.multiply(2);
    if (!skipsNaN) return [deviations.multiply(slope.divide(divisor))];
    return [unless(x.isnan(), unless(x.isnan(), deviations).multiply(slope.divide(divisor)))];
  });
}

type Scan = Backward<ScanAttributes>;

/** The cotangent of the totals that have terms. */
function ofTotals({ g, attributes: { axis, includeInitial } }: Scan): NDArray {
  return includeInitial ? sliceAlong(g, axis, 1, g.shape[axis] - 1) : g;
}

const sumsFromEnd = (g: NDArray, axis: number): NDArray =>
  g.flip({ axis }).cumsum(axis).flip({ axis });

/**
 * Element i of a running product's cotangent is the product before it, times s[i] = g[i] + x[i+1] s[i+1].
 * That recurrence is solved by doubling the reach of each term, so zeros need no division.
 */
function pullRunningProduct(g: NDArray, given: NDArray, axis: number): NDArray {
  const x = conjugated(widened(given));
  const length = x.shape[axis];
  if (length === 0) return g;
  let [sums, links] = [widened(g), sliceAlong(x, axis, 1, length - 1)];
  for (let reach = 1; reach < length; reach *= 2) {
    const count = length - reach;
    const head = sliceAlong(sums, axis, 0, count).add(
      links.multiply(sliceAlong(sums, axis, reach, count)),
    );
    sums = concatenate([head, sliceAlong(sums, axis, count, reach)], axis);
    const next = Math.max(count - reach, 0);
    links = sliceAlong(links, axis, 0, next).multiply(sliceAlong(links, axis, count - next, next));
  }
  return sums.multiply(
    sliceAlong(cumulativeProd(x, { axis, includeInitial: true }), axis, 0, length),
  );
}

export const REDUCTIONS: Rules = {
  sum: rule<ReducedAxes>('nothing', ({ g, types: [{ shape }], attributes }) => [
    kept(g, attributes).broadcastTo(shape),
  ]),
  nansum: rule<ReducedAxes>('inputs', ({ g, inputs: [x], attributes }) => [
    unless(x.isnan(), kept(g, attributes)),
  ]),
  prod: product(false),
  nanprod: product(true),
  var: variance(false),
  nanvar: variance(true),
  ...forEach('min max nanmin nanmax', EXTREME),
  checkWeights: AS_IT_IS,
  cumsum: rule('nothing', (scan: Scan) => [sumsFromEnd(ofTotals(scan), scan.attributes.axis)]),
  nancumsum: rule('inputs', (scan: Scan) => [
    unless(scan.inputs[0].isnan(), sumsFromEnd(ofTotals(scan), scan.attributes.axis)),
  ]),
  cumprod: rule('inputs', (scan: Scan) => [
    pullRunningProduct(ofTotals(scan), scan.inputs[0], scan.attributes.axis),
  ]),
  nancumprod: rule('inputs', (scan: Scan) => {
    const isSkipped = scan.inputs[0].isnan();
    const x = where(isSkipped, 1, scan.inputs[0]);
    return [unless(isSkipped, pullRunningProduct(ofTotals(scan), x, scan.attributes.axis))];
  }),
  ...forEach('any all countNonzero countNotNaN argmin argmax nanargmin nanargmax', CONSTANT),
};
