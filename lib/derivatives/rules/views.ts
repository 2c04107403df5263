// Each view is linear, and its rule puts each element of the cotangent back where it was taken from.

import { fail } from '../../core/errors.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { realOf } from '../../core/promotion.js';
import type { Shape } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { forEach, type Rules, rule } from '../rule.js';

/** For a primitive that keeps the elements in C order. */
export const RESHAPE_BACK = rule('nothing', ({ g, types: [{ shape }] }) => [g.reshape(shape)]);

/** The sum over the axes that were repeated is taken for every rule. */
export const AS_IT_IS = rule('nothing', ({ g }) => [g]);

export function addInPlace(total: NDArray, term: NDArray): void {
  total.add(term, { out: total });
}

/** For a view of some of the elements, each once. */
const ADD_TO_PART = rule('nothing', ({ g, again }) => [
  { addTo: (total) => addInPlace(again([total]), g) },
]);

/** Undoes the windows along one axis, whose own axis is the last. */
function overlapAndAdd(g: NDArray, axis: number): NDArray {
  const shape = g.shape.slice(0, -1);
  const [count, size] = [shape[axis], g.shape[shape.length]];
  const total = wrap(zerosView(shape.with(axis, count + size - 1), viewOf(g).dtype));
  // The two axes play the same part, so the loop goes over the shorter.
  const [parts, length] = size <= count ? [g, count] : [g.swapaxes(axis, -1), size];
  for (let at = 0; at < Math.min(count, size); at++) {
    addInPlace(sliceAlong(total, axis, at, length), parts.get('...', at));
  }
  return total;
}

export const VIEWS: Rules = {
  ...forEach('broadcast readOnly', AS_IT_IS),
  ...forEach('reshape expandDims squeeze', RESHAPE_BACK),
  ...forEach('slice basicIndex diagonal tensorAlongDimension complexPart', ADD_TO_PART),
  transpose: rule<{ axes: Shape }>('nothing', ({ g, attributes: { axes } }) => [
    g.transpose(axes.map((_, axis) => axes.indexOf(axis))),
  ]),
  slidingWindows: rule<{ axes: Shape }>('nothing', ({ g, attributes: { axes } }) => [
    axes.reduceRight(overlapAndAdd, g),
  ]),
  reinterpret: rule('nothing', ({ g, types: [{ dtype }] }) => {
    // Only a view between complex numbers and pairs of their parts keeps the values.
    if (realOf(viewOf(g).dtype) === realOf(dtype)) return [g.copy().view(dtype.name)];
    const fault = `a view of ${dtype.name} as ${g.dtype} has no derivative`;
    return fail('ERR_ND_TRACE', `${fault}; to convert values, use astype`);
  }),
};
