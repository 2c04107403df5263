import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { broadcastsTo, range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { PAD } from '../../primitives/shape/pad.js';
import { broadcasted } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toChoice, toCount } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { readAt } from '../support/read.js';

const MODES = ['constant', 'edge', 'reflect', 'symmetric', 'wrap'] as const;
type Mode = (typeof MODES)[number];

export interface PadOptions {
  /**
   * What fills the borders: `constantValues`, the edge element, a mirror image, or the other end.
   * `'reflect'` mirrors about the edge element, and `'symmetric'` repeats it.
   * @default 'constant'
   */
  mode?: Mode;
  /** For `'constant'`: one value, `[before, after]`, or such a pair for each axis. @default 0 */
  constantValues?: ArrayLike;
}

/** One value, a pair or a pair for each axis, as the last of these. */
function asPairs(view: View, rank: number, what: string): View {
  if (!broadcastsTo(view.shape, [rank, 2])) {
    const forms = `one value, a pair or ${rank} pairs`;
    fail('ERR_ND_SHAPE', `${what} must be ${forms}, got shape ${showShape(view.shape)}`);
  }
  return broadcasted(view, [rank, 2]);
}

/** The widths before and after each axis in turn. */
function toWidths(padWidth: ArrayLike, rank: number): number[] {
  if (typeof padWidth === 'number' && rank > 0) {
    return new Array(2 * rank).fill(toCount(padWidth, 'padWidth'));
  }
  const pairs = asPairs(toView(padWidth), rank, 'padWidth');
  return range(2 * rank).map((at) => toCount(readAt(pairs, pairs.skipTo(at)), 'padWidth'));
}

/**
 * A copy with borders. `padWidth` is one width, `[before, after]`, or such a pair for each axis.
 * @example nd.pad([1, 2, 3], [1, 2]) // => [0, 1, 2, 3, 0, 0]
 * nd.pad([1, 2, 3], 2, { mode: 'reflect' }) // => [3, 2, 1, 2, 3, 2, 1]
 */
export const pad = op(
  'pad',
  <X extends ArrayLike>(x: X, padWidth: ArrayLike, options?: PadOptions): NDArray<DTypeOf<X>> => {
    const { mode: name, constantValues } = readOptions(options, ['mode', 'constantValues']);
    const mode = toChoice(name, 'mode', MODES, 'constant');
    if (mode !== 'constant' && constantValues !== undefined) {
      fail('ERR_ND_ARGUMENT', `mode '${mode}' takes no constantValues`);
    }
    const source = toView(x);
    const { shape, rank, dtype } = source;
    const constants = asPairs(toView(constantValues ?? 0, dtype), rank, 'constantValues');
    const widths = toWidths(padWidth, rank);
    const stretched = shape.findIndex(
      (size, axis) => size === 0 && widths[2 * axis] + widths[2 * axis + 1] > 0,
    );
    if (mode !== 'constant' && stretched >= 0) {
      fail('ERR_ND_SHAPE', `mode '${mode}' cannot extend the empty axis ${stretched}`);
    }
    return wrap(PAD(mode === 'constant' ? [source, constants] : [source], { widths, mode }));
  },
);
