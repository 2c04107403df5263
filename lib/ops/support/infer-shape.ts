// A shape with -1 in place of one size.

import { fail, showShape } from '../../core/errors.js';
import { checkRank, type Shape, sizeOf, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { toIntegers } from './arguments.js';

const nonzeroProduct = (sizes: Shape): number => sizeOf(sizes.filter((size) => size > 0));

/** The shape that `value` asks of `source`'s elements, with its -1 worked out. */
export function inferShape(value: unknown, source: View): Shape {
  const wanted = toIntegers(value, 'shape');
  checkRank(wanted.length);
  let unknown = -1;
  let known = 1;
  for (let axis = 0; axis < wanted.length; axis++) {
    if (wanted[axis] >= 0) known *= wanted[axis] || 1;
    else if (wanted[axis] === -1 && unknown < 0) unknown = axis;
    else
      fail('ERR_ND_SHAPE', `shape ${showShape(wanted)} may have one -1 and no other negative size`);
  }
  let shape: Shape = wanted;
  if (unknown >= 0) {
    // Beside a 0, any size would do; libnd4j takes the one that keeps the other axes' product.
    const total = wanted.includes(0) ? nonzeroProduct(source.shape) : source.size;
    if (total % known === 0) shape = withEntry(wanted, unknown, total / known);
  }
  if ((unknown >= 0 && shape === wanted) || sizeOf(shape) !== source.size) {
    const from = `${showShape(source.shape)} (${source.size} elements)`;
    fail('ERR_ND_SHAPE', `cannot reshape ${from} to ${showShape(wanted)}`);
  }
  return shape;
}
