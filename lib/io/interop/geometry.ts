// Checks a layout that came from outside against the memory that it describes.

import { fail, showShape } from '../../core/errors.js';
import type { Shape } from '../../core/shape.js';
import { View } from '../../core/view.js';

/** The lowest and highest element of a non-empty layout, counted from its first. */
export function reachOf(shape: Shape, strides: Shape): [low: number, high: number] {
  const spans = shape.map((length, axis) => (length - 1) * strides[axis]);
  return [
    spans.reduce((low, span) => low + Math.min(span, 0), 0),
    spans.reduce((high, span) => high + Math.max(span, 0), 0),
  ];
}

/** False only if each axis steps over all those with smaller strides. */
function mayOverlap(shape: Shape, strides: Shape): boolean {
  const axes = shape.map((length, axis) => ({ length, stride: Math.abs(strides[axis]) }));
  let reach = 0;
  for (const { length, stride } of axes.sort((a, b) => a.stride - b.stride)) {
    if (length > 1 && stride <= reach) return true;
    reach += (length - 1) * stride;
  }
  return false;
}

/** `flat` under another layout, which is read-only if two indices may name one element. */
export function layOut(flat: View, shape: Shape, given: Shape, offset: number): View {
  if (given.length !== shape.length) {
    fail('ERR_ND_SHAPE', `strides ${showShape(given)} do not match shape ${showShape(shape)}`);
  }
  // A stride that is never taken may be anything, but the kernels check them all.
  const isEmpty = shape.includes(0);
  const strides = given.map((stride, axis) =>
    (isEmpty || shape[axis] === 1) && Math.abs(stride) > flat.size ? 0 : stride,
  );
  if (isEmpty) return new View(flat.storage, flat.dtype, shape, strides, flat.offset, true);
  const [low, high] = reachOf(shape, strides);
  if (!(offset + low >= 0 && offset + high < flat.size)) {
    const layout = `shape ${showShape(shape)} with strides ${showShape(given)} and offset ${offset}`;
    fail('ERR_ND_SHAPE', `${layout} reaches outside the ${flat.size} elements of the data`);
  }
  const view = flat.restride(shape, strides, offset);
  return mayOverlap(shape, strides) ? view.readOnly() : view;
}
