import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { canCastSafely } from '../../core/promotion.js';
import { checkRank, range, sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { closeScope, openScope, wrap } from '../../memory/scope.js';
import { BLANK } from '../../primitives/creation/blank.js';
import { countTensors, tensorAlong } from '../../primitives/shape/along-dimension.js';
import { copyInto } from '../../primitives/support/assign.js';
import { op } from '../../runtime/op.js';
import { toAxis } from '../support/arguments.js';
import { arrayFrom, requireFunction } from '../support/callbacks.js';
import { toView } from '../support/convert.js';

/** An empty result takes no memory, so nothing else stops a loop of years. */
const MAX_EMPTY_LANES = 2 ** 32;

function checkLikeFirst(value: View, first: View): void {
  if (!sameShape(value.shape, first.shape)) {
    const shapes = `${showShape(first.shape)} and then ${showShape(value.shape)}`;
    fail('ERR_ND_SHAPE', `the function returned shape ${shapes}`);
  }
  if (!canCastSafely(value.dtype, first.dtype)) {
    fail('ERR_ND_DTYPE', `the function returned ${first.dtype.name} and then ${value.dtype.name}`);
  }
}

/**
 * Calls `fn` with each lane of `x` along `axis`, and puts the axes of its results in that axis's
 * place. The first result sets the shape and dtype. As in `scope`, the arrays that `fn` makes are
 * disposed unless it keeps them.
 * @example nd.applyAlongAxis((lane) => lane.flip(), 0, [[1, 2], [3, 4]]) // => [[3, 4], [1, 2]]
 */
export const applyAlongAxis = op(
  'applyAlongAxis',
  <X extends ArrayLike, R extends ArrayLike>(
    fn: (lane: NDArray<DTypeOf<X>>) => R,
    axis: number,
    x: X,
  ): NDArray<DTypeOf<R>> => {
    requireFunction(fn);
    const view = toView(x);
    const along = toAxis(axis, view.rank);
    const laneAxes = [along];
    const count = countTensors(view, laneAxes);
    if (count === 0) fail('ERR_ND_SHAPE', `shape ${showShape(view.shape)} has no lanes`);
    // A handle of its own keeps the memory, whatever `fn` disposes.
    wrap(view);
    const applyTo = (index: number): View => {
      const lane = tensorAlong(view, laneAxes, index);
      return arrayFrom(() => fn(wrap(lane)));
    };

    const first = applyTo(0);
    checkRank(view.rank - 1 + first.rank);
    const shape = view.shape.toSpliced(along, 1, ...first.shape);
    const result = BLANK([], { shape, dtype: first.dtype });
    if (result.size === 0 && count > MAX_EMPTY_LANES) {
      fail('ERR_ND_TOO_LARGE', `shape ${showShape(view.shape)} has ${count} lanes`);
    }
    const valueAxes = range(first.rank).map((each) => along + each);
    const slot = (index: number): View => tensorAlong(result, valueAxes, index);
    copyInto(slot(0), first);
    for (let index = 1; index < count; index++) {
      const mark = openScope();
      try {
        const value = applyTo(index);
        checkLikeFirst(value, first);
        copyInto(slot(index), value);
      } finally {
        closeScope(mark, undefined);
      }
    }
    return wrap(result);
  },
);
