import type { ArrayLike } from '../../core/ndarray.js';
import { broadcastPair, padShape } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { broadcasted } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { toView } from '../support/convert.js';
import { arrayEqual } from './equality.js';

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
