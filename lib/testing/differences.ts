// The part of a failed assertion's message that says where two arrays differ, and by how much.

import { isInexact } from '../core/dtype.js';
import { show, showShape } from '../core/errors.js';
import { type NDArray, viewOf } from '../core/ndarray.js';
import type { Shape } from '../core/shape.js';
import { flatnonzero } from '../ops/indexing/nonzero.js';

const MAX_LISTED = 5;

function indexAt(place: number, shape: Shape): number[] {
  const index = shape.slice();
  for (let axis = shape.length - 1, rest = place; axis >= 0; axis--) {
    index[axis] = rest % shape[axis];
    rest = Math.floor(rest / shape[axis]);
  }
  return index;
}

/** Of two lists of floats. Pairs with a NaN are passed over. */
function largestDifferences(actual: NDArray, desired: NDArray): string {
  // With float64 or complex128, so that a difference of narrower floats cannot overflow.
  const wide = actual.astype(viewOf(actual).dtype.kind === 'complex' ? 'complex128' : 'float64');
  const distances = wide.subtract(desired).abs();
  const [absolute, relative] = [distances, distances.divide(desired.abs())].map((each) =>
    Number(each.nanmax().toNumber().toPrecision(3)),
  );
  return `the largest of these differences is ${absolute}, and the largest relative one ${relative}`;
}

/** `differs` has the shape that the two arrays broadcast to, and is true somewhere. */
export function describeDifferences(
  actual: NDArray,
  desired: NDArray,
  differs: NDArray<'bool'>,
): string[] {
  const [got, wanted] = [actual, desired].map((x) => x.broadcastTo(differs.shape).get(differs));
  const places = flatnonzero(differs);
  const lines: string[] = [];
  for (let at = 0; at < Math.min(places.size, MAX_LISTED); at++) {
    const index = showShape(indexAt(Number(places.item(at)), differs.shape));
    lines.push(`  at ${index}: actual ${show(got.item(at))}, desired ${show(wanted.item(at))}`);
  }
  if (places.size > MAX_LISTED) lines.push(`  and at ${places.size - MAX_LISTED} more`);
  if ([got, wanted].some((x) => isInexact(viewOf(x).dtype))) {
    lines.push(largestDifferences(got, wanted));
  }
  return lines;
}
