// nd.image, whose ops take any number of leading axes.

import type { Layout } from '../../primitives/support/layout.js';
import { permuted, reshaped } from '../../primitives/support/views.js';
import { forEach, type Rules, rule } from '../rule.js';
import { joined } from './layers.js';

/** A batch of images with no axis of channels is an image with its channels first. */
const ON_IMAGES = rule<{ layout: Layout }>((call) => {
  if (!call.isOnlyBatched(0)) return undefined;
  return call.apply(call.inputs, call.items[0].rank === 2 ? { layout: 'NCHW' } : {});
});

export const IMAGE: Rules = {
  ...forEach('image.resize image.resizeNearest image.resizeGradient image.warpAffine', ON_IMAGES),
  ...forEach('image.gaussianBlur image.filter image.morphology image.median', ON_IMAGES),
  'image.rgbToGray': ON_IMAGES,
  'image.boxIou': rule((call) => {
    const inputs = call.inputs.map((boxes, at) => (call.isBatched[at] ? joined(boxes) : boxes));
    if (call.isOnlyBatched(0)) return call.asBatch(call.apply(inputs)[0]);
    if (!call.isOnlyBatched(1)) return undefined;
    const [rows, columns] = call.types[0].shape;
    return permuted(reshaped(call.apply(inputs)[0], [rows, call.size, columns]), [1, 0, 2]);
  }),
  // An end that is not given is found in each item.
  'image.colormap': rule<{ min: number; max: number }>((call) =>
    Number.isNaN(call.attributes.min) || Number.isNaN(call.attributes.max)
      ? undefined
      : call.apply(call.inputs),
  ),
  ...forEach('image.label image.nms', 'its kernel takes one item, and works through it in order'),
};
