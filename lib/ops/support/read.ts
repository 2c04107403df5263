// From arrays to JavaScript values.

import type { Nested, Scalar, TypedArray } from '../../../types/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { readElement } from '../../core/scalar.js';
import type { Region } from '../../core/storage.js';
import type { View } from '../../core/view.js';
import { fitsHeap } from '../../memory/heap.js';
import { requireValues } from '../../runtime/reading.js';

/** V8 aborts the process, rather than throwing, when a list grows past about this. */
const MAX_LIST_LENGTH = 2 ** 26;
const ALWAYS_FITS = 2 ** 20;
const BYTES_PER_LIST = 64;

function checkHeap(view: View): void {
  let lists = 0;
  let count = 1;
  for (const size of view.shape) {
    lists += count;
    count *= size;
  }
  const isBoxed = view.dtype.kind === 'complex' || view.dtype.name.endsWith('int64');
  const bytes = lists * BYTES_PER_LIST + view.size * (isBoxed ? 80 : 16);
  if (bytes < ALWAYS_FITS) return;
  const isTooLong = Math.max(...view.shape) > MAX_LIST_LENGTH;
  if (isTooLong || !fitsHeap(bytes)) {
    const detail = `shape ${showShape(view.shape)} does not fit the JavaScript heap as lists`;
    fail('ERR_ND_TOO_LARGE', `${detail}; use toTypedArray() or data`);
  }
}

function regionOf(view: View): Region {
  requireValues(view.storage);
  return view.storage.forReading();
}

/** The element `skip` elements after the view's first. */
export function readAt(view: View, skip: number): Scalar {
  const { bytes, byteOffset } = regionOf(view);
  return readElement(bytes, byteOffset + view.offset + skip * view.dtype.itemSize, view.dtype);
}

export function readNested<T>(view: View, convert: (element: Scalar) => T): Nested<T> {
  checkHeap(view);
  const { bytes, byteOffset } = regionOf(view);
  const { shape, strides, dtype } = view;
  const readFrom = (axis: number, start: number): Nested<T> => {
    const step = strides[axis] * dtype.itemSize;
    const isLast = axis === shape.length - 1;
    const list: Nested<T>[] = [];
    for (let index = 0, at = start; index < shape[axis]; index++, at += step) {
      list.push(isLast ? convert(readElement(bytes, at, dtype)) : readFrom(axis + 1, at));
    }
    return list;
  };
  return view.rank === 0 ? convert(readAt(view, 0)) : readFrom(0, byteOffset + view.offset);
}

/** Every element, in C order. For small arrays that steer an op, such as shapes and counts. */
export function readValues(view: View): Scalar[] {
  return [readNested(view, (element) => element) as unknown].flat(view.rank as 1) as Scalar[];
}

/** A typed array over a packed view's elements, in `region`. */
export function typedArrayOver(view: View, region: Region): TypedArray {
  const { TypedArray, itemSize } = view.dtype;
  const length = (view.size * itemSize) / TypedArray.BYTES_PER_ELEMENT;
  if (length === 0) return new TypedArray(new ArrayBuffer(0));
  return new TypedArray(region.bytes.buffer, region.byteOffset + view.offset, length);
}
