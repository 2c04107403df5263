// From arrays to JavaScript values.

import type { Nested, Scalar, TypedArray } from '../../../types/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { View } from '../../core/view.js';
import { fitsHeap } from '../../memory/heap.js';
import { checkRead, requireValues } from '../../runtime/reading.js';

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

/** The element `skip` elements after the view's first. */
export function readAt(view: View, skip: number): Scalar {
  requireValues(view.storage);
  checkRead(view);
  return view.storage.read(view.offset + skip * view.dtype.itemSize, view.dtype);
}

export function readNested<T>(view: View, convert: (element: Scalar) => T): Nested<T> {
  checkHeap(view);
  const { storage, shape, strides, dtype } = view;
  requireValues(storage);
  checkRead(view);
  const readFrom = (axis: number, start: number): Nested<T> => {
    const step = strides[axis] * dtype.itemSize;
    const isLast = axis === shape.length - 1;
    const list: Nested<T>[] = [];
    for (let index = 0, at = start; index < shape[axis]; index++, at += step) {
      list.push(isLast ? convert(storage.read(at, dtype)) : readFrom(axis + 1, at));
    }
    return list;
  };
  return view.rank === 0 ? convert(readAt(view, 0)) : readFrom(0, view.offset);
}

/** Every element, in C order. For small arrays that steer an op, such as shapes and counts. */
export function readValues(view: View): Scalar[] {
  checkRead(view, true);
  return [readNested(view, (element) => element) as unknown].flat(view.rank as 1) as Scalar[];
}

/** A typed array over a packed view's elements, whose buffer is the user's from now on. */
export function exposeElements(view: View): TypedArray {
  checkRead(view);
  const { buffer, byteOffset } = view.storage.expose();
  const { TypedArray, itemSize } = view.dtype;
  const length = (view.size * itemSize) / TypedArray.BYTES_PER_ELEMENT;
  if (length === 0) return new TypedArray(new ArrayBuffer(0));
  return new TypedArray(buffer, byteOffset + view.offset, length);
}
