// Comparisons of whole arrays.

import { type ArrayLike, viewOf } from '../../core/ndarray.js';
import { broadcastPair, padShape, sameShape } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { broadcasted } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { logicalAnd, logicalOr } from '../elementwise/bitwise.js';
import { equal, isclose, notEqual, type ToleranceOptions } from '../elementwise/comparison.js';
import { readOptions, toBoolean } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { readAt } from '../support/read.js';
import { all } from './truth.js';

export interface ArrayEqualOptions {
  /** Whether NaN equals NaN. @default false */
  equalNan?: boolean;
}

function isAllTrue(x: ArrayLike): boolean {
  return readAt(viewOf(all(x)), 0) === true;
}

/**
 * Whether `isclose` holds for every pair of elements, after broadcasting.
 * @example nd.allclose([1, 2], [1, 2.000001]) // => true
 */
export const allclose = op(
  'allclose',
  (a: ArrayLike, b: ArrayLike, options?: ToleranceOptions): boolean => {
    const { rtol, atol, equalNan } = readOptions(options, ['rtol', 'atol', 'equalNan']);
    requireEager('it returns a boolean', 'use all(isclose(a, b))');
    return isAllTrue(isclose(a, b, { rtol, atol, equalNan }));
  },
);

/**
 * Whether the shapes are the same and the elements equal. NaN equals NaN only with `equalNan`.
 * @example nd.arrayEqual([1, 2], new Uint8Array([1, 2])) // => true
 * nd.arrayEqual([1, 1], [1]) // => false
 */
export const arrayEqual = op(
  'arrayEqual',
  (a: ArrayLike, b: ArrayLike, options?: ArrayEqualOptions): boolean => {
    const equalNan = toBoolean(readOptions(options, ['equalNan']).equalNan, 'equalNan', false);
    requireEager('it returns a boolean', 'use all(equal(a, b))');
    const [left, right] = [wrap(toView(a)), wrap(toView(b))];
    if (!sameShape(left.shape, right.shape)) return false;
    const matches = equal(left, right);
    if (!equalNan) return isAllTrue(matches);
    return isAllTrue(logicalOr(matches, logicalAnd(notEqual(left, left), notEqual(right, right))));
  },
);

/**
 * Whether the shapes broadcast together, and the elements are then equal.
 * @example nd.arrayEquiv([1, 2], [[1, 2], [1, 2]]) // => true
 * nd.arrayEquiv([1, 2], [1, 2, 1]) // => false
 */
export const arrayEquiv = op('arrayEquiv', (a: ArrayLike, b: ArrayLike): boolean => {
  const [left, right] = [toView(a), toView(b)];
  const [ofLeft, ofRight] = [padShape(left.shape, right.rank), padShape(right.shape, left.rank)];
  const clash = (size: number, axis: number): boolean =>
    size !== 1 && ofRight[axis] !== 1 && size !== ofRight[axis];
  if (ofLeft.some(clash)) return false;
  const shape = broadcastPair(ofLeft, ofRight);
  return arrayEqual(wrap(broadcasted(left, shape)), wrap(broadcasted(right, shape)));
});
