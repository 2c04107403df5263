// Where the channels of a batch of images lie among its axes.

import type { Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';

export const LAYOUTS = ['NCHW', 'NHWC'] as const;

/** Whether the channels come before the height and width, or after them. */
export type Layout = (typeof LAYOUTS)[number];

/** For a lowering: a batch of rank 4 as `[N, C, H, W]`, whatever its layout. It moves nothing. */
export function channelsFirst(batch: View, layout: Layout): View {
  return layout === 'NCHW' ? batch : batch.permute([0, 3, 1, 2]);
}

/** A shape `[N, C, H, W]`, with its axes in the order of the layout. */
export function shapeIn(layout: Layout, [count, channels, height, width]: Shape): Shape {
  return layout === 'NCHW' ? [count, channels, height, width] : [count, height, width, channels];
}
