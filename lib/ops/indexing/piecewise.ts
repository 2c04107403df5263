import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { range, sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { writtenZerosView } from '../../primitives/creation/zeros.js';
import { EQUAL } from '../../primitives/elementwise/common.js';
import { maskValues } from '../../primitives/indexing/mask.js';
import { ANY } from '../../primitives/reductions/extrema.js';
import { tensorAlong } from '../../primitives/shape/along-dimension.js';
import { scalarView } from '../../primitives/support/constants.js';
import { copyOf } from '../../primitives/support/copy.js';
import { withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { toList } from '../support/arguments.js';
import { arrayFrom } from '../support/callbacks.js';
import { toView } from '../support/convert.js';
import { writeIndexed } from './array-index.js';

/** A copy of the conditions, along the first axis of one array. */
function stackConditions(conditions: unknown, { shape, rank }: View): View {
  const given = toView(conditions, dtypes.bool);
  const stacked = given.rank === rank ? withNewAxes(given, [0]) : given;
  if (stacked.rank === 0 || !sameShape(stacked.shape.slice(1), shape)) {
    const expected = `one condition of shape ${showShape(shape)}, or a list of them`;
    fail('ERR_ND_SHAPE', `expected ${expected}, got shape ${showShape(given.shape)}`);
  }
  return copyOf(stacked, dtypes.bool);
}

function masksFor(stacked: View, pieces: number): View[] {
  const count = stacked.shape[0];
  if (pieces !== count && pieces !== count + 1) {
    fail('ERR_ND_SHAPE', `${count} conditions need ${count} or ${count + 1} pieces, got ${pieces}`);
  }
  const kept = range(stacked.rank).slice(1);
  const masks = range(count).map((index) => tensorAlong(stacked, kept, index));
  if (pieces === count) return masks;
  const dtype = dtypes.bool;
  const isCovered = ANY([stacked], { axes: [0], keepdims: false, dtype });
  return [...masks, EQUAL([isCovered, scalarView(false, dtype)], { dtype })];
}

/**
 * Applies each piece to the elements of `x` where its condition holds; where several hold, the last
 * wins. A piece is a constant, or a function that is given those elements as a vector. One more
 * piece than conditions covers the rest, which is otherwise 0. The result has the dtype of `x`.
 * @example
 * const x = nd.array([-2, 0, 3]);
 * nd.piecewise(x, [x.less(0), x.greater(0)], [-1, (part) => part.square(), 7]) // => [-1, 7, 9]
 */
export const piecewise = op(
  'piecewise',
  <X extends ArrayLike>(
    x: X,
    conditions: ArrayLike,
    pieces: readonly (ArrayLike | ((part: NDArray<DTypeOf<X>>) => ArrayLike))[],
  ): NDArray<DTypeOf<X>> => {
    if (!Array.isArray(pieces))
      fail('ERR_ND_ARGUMENT', `pieces must be a list, got ${show(pieces)}`);
    const source = toView(x);
    const { shape, dtype } = source;
    // A handle of its own keeps the memory, whatever a piece disposes.
    wrap(source);
    const listed = toList(pieces, 'pieces', (piece) => piece);
    const masks = masksFor(stackConditions(conditions, source), listed.length);
    const result = writtenZerosView(shape, dtype);
    listed.forEach((piece, at) => {
      if (typeof piece !== 'function') {
        writeIndexed(result, [masks[at]], toView(piece, dtype));
        return;
      }
      requireEager('the size of each piece depends on values', 'use select()');
      const part = maskValues(masks[at], source);
      if (part.size === 0) return;
      writeIndexed(
        result,
        [masks[at]],
        arrayFrom(() => piece(wrap(part)), dtype),
      );
    });
    return wrap(result);
  },
);
