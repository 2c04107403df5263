// A box is `[x1, y1, x2, y2]`, as in torchvision.

import type { DTypeOf, Promote, Results } from '../../types/promotion.js';
import { dtypes, requireReal } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { promote, quotientOf } from '../core/promotion.js';
import { sameShape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { greater } from '../ops/elementwise/comparison.js';
import { readOptions, toCount, toNumber } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { readAt } from '../ops/support/read.js';
import { BOX_IOU, NMS } from '../primitives/image/boxes.js';
import { ARGSORT } from '../primitives/sorting/argsort.js';
import { castTo, copyOf } from '../primitives/support/copy.js';
import { reshaped, sliced } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { requireEager } from '../runtime/reading.js';

export interface NmsOptions {
  /** A box is dropped if its overlap with a kept one is above this, from 0 to 1. @default 0.5 */
  iouThreshold?: number;
  /** Only a box whose score is above this may be kept. @default Any score */
  scoreThreshold?: number;
  /** An integer for each box. Only boxes of the same class drop each other. @default One class */
  classes?: ArrayLike;
  /** The result's length. It is padded with -1, and can be used inside `compile` and `offload`. @default All that are kept */
  maxCount?: number;
}

function toBoxes(value: unknown): View {
  const boxes = toView(value);
  requireReal(boxes.dtype, 'boxes');
  if (boxes.rank === 2 && boxes.shape[1] === 4) return boxes;
  // An empty list of boxes cannot show that its rows have four elements.
  if (sameShape(boxes.shape, [0])) return reshaped(boxes, [0, 4]);
  return fail('ERR_ND_SHAPE', `boxes must have shape [n, 4], got ${showShape(boxes.shape)}`);
}

function toListFor(boxes: View, value: unknown, what: string): View {
  const list = toView(value);
  requireReal(list.dtype, what);
  if (!sameShape(list.shape, [boxes.shape[0]])) {
    const shapes = `${showShape(list.shape)}, for boxes of shape ${showShape(boxes.shape)}`;
    fail('ERR_ND_SHAPE', `${what} has shape ${shapes}`);
  }
  return list.dtype === dtypes.bool ? castTo(list, dtypes.uint8) : list;
}

/**
 * The intersection over union of each box of `a`, `[n, 4]`, with each of `b`, `[m, 4]`, as `[n, m]`. A
 * box is `[x1, y1, x2, y2]`. Two boxes with no area give NaN.
 * @example nd.image.boxIou([[0, 0, 2, 2]], [[0, 0, 2, 1], [5, 5, 6, 6]]) // => [[0.5, 0]]
 */
export const boxIou = op(
  'image.boxIou',
  <A extends ArrayLike, B extends ArrayLike>(
    a: A,
    b: B,
  ): NDArray<Results<Promote<DTypeOf<A>, DTypeOf<B>>>['quotient']> => {
    const inputs = [toBoxes(a), toBoxes(b)];
    return wrap(BOX_IOU(inputs, { dtype: quotientOf(promote(inputs[0].dtype, inputs[1].dtype)) }));
  },
);

/**
 * Non-maximum suppression: the indices of the boxes that no better kept box overlaps too much, best
 * first. A box is `[x1, y1, x2, y2]`. Equal scores go to the lower index, and NaN ranks largest.
 * @example const boxes = [[0, 0, 10, 10], [1, 0, 11, 10], [20, 20, 30, 30]];
 * nd.image.nms(boxes, [0.8, 0.9, 0.3]) // => [1n, 2n]
 * nd.image.nms(boxes, [0.8, 0.9, 0.3], { classes: [0, 1, 1], scoreThreshold: 0.5 }) // => [1n, 0n]
 * nd.image.nms(boxes, [0.8, 0.9, 0.3], { iouThreshold: 0.9, maxCount: 4 }) // => [1n, 0n, 2n, -1n]
 */
export const nms = op(
  'image.nms',
  (boxes: ArrayLike, scores: ArrayLike, options?: NmsOptions): NDArray<'int64'> => {
    const given = readOptions(options, ['iouThreshold', 'scoreThreshold', 'classes', 'maxCount']);
    const { iouThreshold: givenIou = 0.5, scoreThreshold, classes, maxCount } = given;
    const iouThreshold = toNumber(givenIou, 'iouThreshold');
    if (!(iouThreshold >= 0 && iouThreshold <= 1)) {
      fail('ERR_ND_VALUE', `iouThreshold must be from 0 to 1, got ${iouThreshold}`);
    }
    const candidates = toBoxes(boxes);
    const ranked = toListFor(candidates, scores, 'scores');
    const most = maxCount === undefined ? ranked.size : toCount(maxCount, 'maxCount');
    const lists: View[] = [];
    if (scoreThreshold !== undefined) {
      const least = toNumber(scoreThreshold, 'scoreThreshold');
      if (Number.isNaN(least)) fail('ERR_ND_VALUE', 'scoreThreshold must not be NaN');
      lists.push(toView(greater(wrap(ranked), least)));
    }
    if (classes !== undefined) lists.push(toListFor(candidates, classes, 'classes'));
    if (maxCount === undefined) {
      requireEager("its result's length depends on values", 'give it a maxCount');
    }
    const order = ARGSORT([ranked], { axis: 0, descending: true });
    const [indices, count] = NMS([candidates, order, ...lists], { iouThreshold, most });
    if (maxCount !== undefined) return wrap(indices);
    return wrap(copyOf(sliced(indices, 0, 0, Number(readAt(count, 0)))));
  },
);
