import { dtypes } from '../../core/dtype.js';
import { widenHalf } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { primitive } from '../support/define.js';
import type { Layout } from '../support/layout.js';
import { type Size, toBatch, withSize, writeBatch } from './batches.js';

export const WARP_METHODS = ['bilinear', 'nearest', 'bicubic'] as const;

type Method = (typeof WARP_METHODS)[number];

const KERNEL = kernel<{ method: Method }>('imageWarpAffine');

/**
 * The inputs are the images, the `[2, 3]` matrix, and the fill. That has the images' dtype, and is a
 * list of one value or of one for each channel.
 */
export const WARP_AFFINE = primitive<{ size: Size; method: Method; layout: Layout }>({
  name: 'image.warpAffine',
  result: ([{ shape, dtype }], { size, layout }) => ({
    shape: withSize(shape, layout, size),
    dtype,
  }),
  lower(target, [x, matrix, fill], { method, layout }) {
    const dtype = method === 'nearest' ? x.dtype : widenHalf(x.dtype);
    writeBatch(target, layout, dtype, (to) => {
      const from = toBatch(x, layout, dtype);
      const channels = from.shape[3];
      // Where each channel is an image of its own, the kernel takes a fill for each in turn.
      const fills =
        fill.size === 1
          ? fill.broadcastTo([1, channels])
          : fill.withNewAxes([layout === 'NCHW' ? 1 : 0]);
      emit(KERNEL, [to], [from, densify(matrix, dtypes.float64), densify(fills, dtype)], {
        method,
      });
    });
  },
});
