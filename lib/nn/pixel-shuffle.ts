import type { DTypeOf } from '../../types/promotion.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { asPlainInteger, sizeOf } from '../core/shape.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toInteger } from '../ops/support/arguments.js';
import { toViewOfRank } from '../ops/support/convert.js';
import { copyOf } from '../primitives/support/copy.js';
import { shapeIn } from '../primitives/support/layout.js';
import { permuted, reshaped } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { toLayout, toSizes } from './geometry.js';
import type { LayoutOptions } from './layer-arguments.js';

/**
 * Turns `[…, C * factor², H, W]` into `[…, C, H * factor, W * factor]`, in the same dtype. Each
 * `factor²` adjacent channels fill one square of pixels, row by row.
 * @example nd.nn.pixelShuffle([[[1]], [[2]], [[3]], [[4]]], 2) // => [[[1, 2], [3, 4]]]
 */
export const pixelShuffle = op(
  'nn.pixelShuffle',
  <X extends ArrayLike>(x: X, factor: number, options?: LayoutOptions): NDArray<DTypeOf<X>> => {
    const layout = toLayout(readOptions(options, ['layout']).layout);
    const whole = toInteger(factor, 'factor');
    const source = toViewOfRank(x, 3);
    const input = (): string => `an input of shape ${showShape(source.shape)}`;
    const [side] = toSizes(whole, 'factor', 1, 1, input);
    const batch = source.shape.slice(0, -3);
    const [a, b, c] = source.shape.slice(-3);
    const [stacked, height, width] = layout === 'NCHW' ? [a, b, c] : [c, a, b];
    if (stacked % (side * side) !== 0) {
      fail('ERR_ND_SHAPE', `the ${stacked} channels of ${input()} are no multiple of ${side}²`);
    }
    const channels = asPlainInteger(stacked / (side * side));
    const count = asPlainInteger(sizeOf(batch));
    const split =
      layout === 'NCHW'
        ? [count, channels, side, side, height, width]
        : [count, height, width, channels, side, side];
    // In either layout, this order puts a square's rows after the height and its columns after the width.
    const moved = permuted(reshaped(source, split), [0, 1, 4, 2, 5, 3]);
    const image = shapeIn(layout, [count, channels, height * side, width * side]).slice(1);
    return wrap(reshaped(copyOf(moved), [...batch, ...image]));
  },
);
