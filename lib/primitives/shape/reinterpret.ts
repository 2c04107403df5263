import type { DTypeInfo } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { asPlainInteger, type Shape, withEntry } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { copyOf } from '../support/copy.js';
import { viewPrimitive } from '../support/define.js';

/** A complex number is aligned as its parts are. */
const alignmentOf = (dtype: DTypeInfo): number => dtype.TypedArray.BYTES_PER_ELEMENT;

function failLayout({ shape, strides }: View, fault: string): never {
  const layout = `shape ${showShape(shape)} with strides ${showShape(strides)}`;
  return fail('ERR_ND_LAYOUT', `${layout} ${fault}; copy() it first`);
}

/** The shape in which the last axis holds the same bytes as elements of another size. */
function resizedShape(source: View, dtype: DTypeInfo): Shape {
  const last = source.rank - 1;
  if (last < 0) {
    fail('ERR_ND_SHAPE', 'a rank-0 array has no axis to take another item size; reshape it to [1]');
  }
  if (source.size > 0 && source.shape[last] > 1 && source.strides[last] !== 1) {
    failLayout(source, 'is not contiguous on its last axis, as another item size needs');
  }
  const bytes = source.shape[last] * source.dtype.itemSize;
  if (bytes % dtype.itemSize !== 0) {
    const axis = `the last axis of shape ${showShape(source.shape)} has ${bytes} bytes`;
    fail('ERR_ND_SHAPE', `${axis}, which are not a whole number of ${dtype.name} elements`);
  }
  return withEntry(source.shape, last, asPlainInteger(bytes / dtype.itemSize));
}

/** Strides count whole elements, so unlike NumPy's they cannot step by a part of one. */
function resizedStrides(source: View, dtype: DTypeInfo): Shape {
  return source.strides.map((stride, axis) => {
    if (axis === source.rank - 1) return 1;
    const scaled = (stride * source.dtype.itemSize) / dtype.itemSize;
    if (!Number.isInteger(scaled) && source.size > 0 && source.shape[axis] > 1) {
      failLayout(source, `has rows that are not a whole number of ${dtype.name} elements apart`);
    }
    return asPlainInteger(Math.trunc(scaled));
  });
}

/** The storage's start counts by itself, since a job may run on a copy of the storage. */
function isAligned({ storage, offset }: View, dtype: DTypeInfo): boolean {
  return (storage.alignment ?? 0) >= alignmentOf(dtype) && offset % alignmentOf(dtype) === 0;
}

/**
 * The same bytes as elements of `dtype`. Another item size changes the size of the last axis, and
 * throws unless that axis is contiguous.
 */
export const REINTERPRET = viewPrimitive<{ dtype: DTypeInfo }>({
  name: 'reinterpret',
  result: (x, { dtype }) => ({
    shape: dtype.itemSize === x.dtype.itemSize ? x.shape : resizedShape(x, dtype),
    dtype,
  }),
  lower(given, { dtype }) {
    const isResized = dtype.itemSize !== given.dtype.itemSize;
    const shape = isResized ? resizedShape(given, dtype) : given.shape;
    const isStricter = given.size > 0 && alignmentOf(dtype) > alignmentOf(given.dtype);
    // A compiled function's argument may lie at any address in a later call. The copy is read-only,
    // since a write to it would not reach the argument.
    const source =
      isStricter && given.storage.alignment === undefined ? copyOf(given).readOnly() : given;
    const strides = isResized ? resizedStrides(source, dtype) : source.strides;
    if (isStricter && !isAligned(source, dtype)) {
      failLayout(source, `does not start at a multiple of ${alignmentOf(dtype)} bytes`);
    }
    return new View(source.storage, dtype, shape, strides, source.offset, source.isWritable);
  },
});
