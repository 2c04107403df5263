// nd.image. A linear filter is differentiated as a padding and a convolution.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { sizeOf } from '../../core/shape.js';
import { conv2d } from '../../nn/convolution.js';
import { array } from '../../ops/creation/from-values.js';
import { arange } from '../../ops/creation/ranges.js';
import { stack } from '../../ops/shape/join.js';
import { pad } from '../../ops/shape/pad.js';
import { type BorderMode, heightAxis, type Size } from '../../primitives/image/batches.js';
import type { Bell } from '../../primitives/image/filters.js';
import {
  RESIZE,
  RESIZE_NEAREST,
  type Rule as ResizeRule,
  type Resizing,
} from '../../primitives/image/resize.js';
import { RESIZE_GRADIENT, type ResizeGradient } from '../../primitives/image/resize-gradient.js';
import type { Layout } from '../../primitives/support/layout.js';
import type { ArrayType } from '../../primitives/support/primitive.js';
import { applied, CONSTANT, forEach, type Rule, type Rules, rule } from '../rule.js';
import { widened } from './elementwise.js';

const PAD_MODES = {
  reflect: 'symmetric',
  constant: 'constant',
  nearest: 'edge',
  mirror: 'reflect',
  wrap: 'wrap',
} as const;

/** Of red, green, blue and alpha. */
const GRAY_WEIGHTS = [0.299, 0.587, 0.114, 0];

interface Filtering {
  readonly mode: BorderMode;
  readonly layout: Layout;
}

function sizeIn({ shape }: ArrayType, layout: Layout): Size {
  const axis = heightAxis(shape.length, layout);
  return [shape[axis], shape[axis + 1]];
}

function resizing(isNearest: boolean): Rule {
  return rule<Resizing & Partial<ResizeRule>>('nothing', ({ g, types: [type], attributes }) => {
    const { layout, method = 'area', antialias = false, alignCorners = false } = attributes;
    const size = sizeIn(type, layout);
    const how = { size, layout, isNearest, method, antialias, alignCorners };
    const spread = (part: NDArray): NDArray => applied(RESIZE_GRADIENT, [part], how);
    if (viewOf(g).dtype.kind !== 'complex') return [spread(g)];
    const pairs = stack([spread(g.real()), spread(g.imag())], -1);
    return [pairs.view(g.dtype).squeeze(-1)];
  });
}

function correlated(x: NDArray, weights: NDArray, { mode, layout }: Filtering): NDArray {
  if (x.size === 0) return x;
  const isLast = heightAxis(x.ndim, layout) === x.ndim - 3;
  const planes = isLast ? x.moveaxis(-1, -3) : x;
  const images = planes.reshape([sizeOf(planes.shape.slice(0, -2)), 1, ...planes.shape.slice(-2)]);
  const reaches = weights.shape.map((size) => [Math.floor(size / 2), Math.floor((size - 1) / 2)]);
  const padded = pad(images, [[0, 0], [0, 0], ...reaches], { mode: PAD_MODES[mode] });
  const result = conv2d(padded, weights.expandDims([0, 1])).reshape(planes.shape);
  return isLast ? result.moveaxis(-3, -1) : result;
}

function blurred(x: NDArray, bell: Bell & Filtering): NDArray {
  const weightsOf = (sigma: number, radius: number): NDArray => {
    const offsets = arange(-radius, radius + 1).divide(radius > 0 ? sigma : 1);
    const heights = offsets.square().multiply(-0.5).exp();
    return heights.divide(heights.sum()).astype(x.dtype);
  };
  const down = correlated(x, weightsOf(bell.sigmaY, bell.radiusY).expandDims(1), bell);
  return correlated(down, weightsOf(bell.sigmaX, bell.radiusX).expandDims(0), bell);
}

/** As in torchvision, so that ties share their cotangent as they do there. */
function overlaps(rows: NDArray, columns: NDArray): NDArray {
  const [a, b] = [rows.expandDims(1), columns];
  const starts = (boxes: NDArray): NDArray => boxes.get('..., :2');
  const ends = (boxes: NDArray): NDArray => boxes.get('..., 2:');
  const area = (sides: NDArray): NDArray => sides.get('..., 0').multiply(sides.get('..., 1'));
  const own = (boxes: NDArray): NDArray => area(ends(boxes).subtract(starts(boxes)));
  const sides = ends(a)
    .minimum(ends(b))
    .subtract(starts(a).maximum(starts(b)));
  const shared = area(sides.clip(0, Infinity));
  return shared.divide(own(a).add(own(b)).subtract(shared));
}

export const IMAGE: Rules = {
  'image.resize': resizing(false),
  'image.resizeNearest': resizing(true),
  'image.resizeGradient': rule<ResizeGradient>('nothing', ({ g, types: [type], attributes }) => {
    const how = { ...attributes, size: sizeIn(type, attributes.layout), dtype: viewOf(g).dtype };
    return [attributes.isNearest ? applied(RESIZE_NEAREST, [g], how) : applied(RESIZE, [g], how)];
  }),
  'image.rgbToGray': rule<{ layout: Layout }>('nothing', ({ g: given, types, attributes }) => {
    const g = widened(given);
    const isFirst = attributes.layout === 'NCHW';
    const channels = types[0].shape[g.ndim - (isFirst ? 3 : 1)];
    const weights = array(GRAY_WEIGHTS.slice(0, channels), { dtype: g.dtype });
    return [g.multiply(isFirst ? weights.expandDims([1, 2]) : weights)];
  }),
  'image.filter': rule<Filtering>('inputs', ({ g, through, attributes }) =>
    through((x, weights) => {
      const { dtype } = viewOf(x.dtype === 'float64' ? x : g);
      return correlated(widened(x, dtype), widened(weights, dtype), attributes);
    }),
  ),
  'image.gaussianBlur': rule<Bell & Filtering>('inputs', ({ through, attributes }) =>
    through((x) => blurred(widened(x), attributes)),
  ),
  'image.boxIou': rule('inputs', ({ g, through }) => {
    const { dtype } = viewOf(g);
    return through((a, b) => overlaps(widened(a, dtype), widened(b, dtype)));
  }),
  'image.warpAffine': 'its kernel does not tell which pixels it has read',
  ...forEach('image.morphology image.median', 'its kernel does not tell which pixel it has chosen'),
  ...forEach('image.colormap image.label image.nms', CONSTANT),
};
