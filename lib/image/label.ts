import { fail, show, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toInteger } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { LABEL } from '../primitives/image/label.js';
import { reshaped } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';

export interface LabelOptions {
  /**
   * 4 joins pixels that share an edge, and 8 also those that share a corner. 1 and 2 are SciPy's names
   * for the same.
   * @default 4
   */
  connectivity?: 1 | 2 | 4 | 8;
}

export interface LabelResult {
  /** 0 where the mask is zero, and otherwise the number of the pixel's region. */
  labels: NDArray<'int32'>;
  /** The number of regions, at rank 0. */
  count: NDArray<'int32'>;
}

const MOST_PIXELS = 2 ** 31 - 1;

/**
 * Numbers the connected regions of non-zero pixels from 1, in the order of their first pixels, as
 * SciPy's `label` does. The mask is `[H, W]` or `[H, W, 1]`.
 * @example const mask = [[1, 0, 1], [0, 1, 1]];
 * nd.image.label(mask).labels // => [[1, 0, 2], [0, 2, 2]]
 * nd.image.label(mask, { connectivity: 8 }).count // => 1
 */
export const label = op('image.label', (mask: ArrayLike, options?: LabelOptions): LabelResult => {
  const { connectivity: given = 4 } = readOptions(options, ['connectivity']);
  const connectivity = toInteger(given, 'connectivity');
  if (![1, 2, 4, 8].includes(connectivity)) {
    fail(
      'ERR_ND_VALUE',
      `connectivity must be 4 or 8, or SciPy's 1 or 2, got ${show(connectivity)}`,
    );
  }
  const view = toView(mask);
  const { shape, rank } = view;
  if (rank !== 2 && (rank !== 3 || shape[2] !== 1)) {
    fail('ERR_ND_SHAPE', `expected one mask of [H, W] or [H, W, 1], got shape ${showShape(shape)}`);
  }
  if (view.size > MOST_PIXELS) {
    fail('ERR_ND_TOO_LARGE', `a mask of shape ${showShape(shape)} has too many pixels for int32`);
  }
  const joinsCorners = connectivity === 2 || connectivity === 8;
  const [labels, count] = LABEL([reshaped(view, shape.slice(0, 2))], { joinsCorners });
  return { labels: wrap(reshaped(labels, shape)), count: wrap(count) };
});
