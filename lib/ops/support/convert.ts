// From JavaScript values to views.

import { types } from 'node:util';
import type { Scalar, TypedArray } from '../../../types/dtype.js';
import { type DTypeInfo, dtypeOfTypedArray, dtypes } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import { isHandle, viewOf } from '../../core/ndarray.js';
import { promoteAll } from '../../core/promotion.js';
import { dtypeOfScalar, isScalar } from '../../core/scalar.js';
import { checkRank, type Shape, sameShape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { checkByteLength, newBuffer } from '../../memory/buffer.js';
import { readingUserValues } from '../../memory/scope.js';
import { copyInto } from '../../primitives/support/assign.js';
import { blankConstant, overBuffer, scalarView } from '../../primitives/support/constants.js';
import { reshaped, sliced } from '../../primitives/support/views.js';

/** Shares the memory of an NDArray or a typed array. Anything else is read as `dtype`, if given. */
export function toView(value: unknown, dtype?: DTypeInfo): View {
  return isHandle(value) ? viewOf(value) : fromValue(value, dtype);
}

function fromValue(value: unknown, dtype: DTypeInfo | undefined): View {
  if (Array.isArray(value)) return readingUserValues((lists) => fromLists(lists, dtype), value);
  if (types.isTypedArray(value)) return fromTypedArray(value as TypedArray);
  if (isScalar(value)) return scalarView(value, dtype ?? dtypeOfScalar(value));
  return failNotArray(value);
}

/** As `toView`, for an op that needs at least that many axes. */
export function toViewOfRank(x: unknown, least: number): View {
  const view = toView(x);
  if (view.rank < least) {
    const axes = least === 1 ? '1 axis' : `${least} axes`;
    fail('ERR_ND_SHAPE', `needs at least ${axes}, got shape ${showShape(view.shape)}`);
  }
  return view;
}

function failNotArray(value: unknown): never {
  const expected = 'an NDArray, a typed array, a number or nested lists';
  return fail('ERR_ND_ARGUMENT', `expected ${expected}, got ${show(value)}`);
}

function fromTypedArray(values: TypedArray): View {
  const dtype = dtypeOfTypedArray(values);
  const { buffer, byteOffset, length } = values;
  return overBuffer(buffer, byteOffset, [length], dtype);
}

/** The shape that the first element at each depth implies, and the innermost of them. */
function followFirsts(lists: readonly unknown[]): [Shape, unknown] {
  const shape: number[] = [];
  let first: unknown = lists;
  for (; Array.isArray(first); first = first[0]) checkRank(shape.push(first.length));
  if (isHandle(first) || types.isTypedArray(first)) shape.push(...toView(first).shape);
  checkRank(shape.length);
  return [shape, first];
}

interface Visitor {
  /** `position` is the place in C order. */
  scalar(value: Scalar, position: number): void;
  array(view: View, position: number): void;
}

function visitLists(lists: readonly unknown[], shape: Shape, visitor: Visitor): void {
  const isEmpty = shape.includes(0);
  let position = 0;
  const visit = (value: unknown, axis: number): void => {
    if (Array.isArray(value)) {
      const length = shape[axis];
      if (value.length !== length) failRagged(shape, axis, `a list of ${value.length}`);
      const isLast = axis === shape.length - 1;
      for (let index = 0; index < length; index++) {
        const element: unknown = value[index];
        if (isLast && isScalar(element)) visitor.scalar(element, position++);
        else if (!isEmpty || index === 0 || element !== value[index - 1]) visit(element, axis + 1);
      }
    } else {
      const view = toView(value);
      if (!sameShape(view.shape, shape.slice(axis))) {
        failRagged(shape, axis, view.rank === 0 ? 'a scalar' : `shape ${showShape(view.shape)}`);
      }
      visitor.array(view, position);
      position += view.size;
    }
  };
  visit(lists, 0);
}

function failRagged(shape: Shape, axis: number, found: string): never {
  const expected = axis === shape.length ? 'a scalar' : `shape ${showShape(shape.slice(axis))}`;
  return fail('ERR_ND_SHAPE', `ragged input: expected ${expected} at depth ${axis}, got ${found}`);
}

function dtypeOfLists(lists: readonly unknown[], shape: Shape): DTypeInfo {
  const found = new Set<DTypeInfo>();
  let last: DTypeInfo | undefined;
  visitLists(lists, shape, {
    scalar(value) {
      const dtype = dtypeOfScalar(value);
      if (dtype !== last) found.add(dtype);
      last = dtype;
    },
    array: (view) => found.add(view.dtype),
  });
  return found.size === 0 ? dtypes.float64 : promoteAll(found);
}

function fromLists(lists: readonly unknown[], requested: DTypeInfo | undefined): View {
  const [shape, first] = followFirsts(lists);
  // Lists that repeat one row can describe more elements than could be visited in minutes. The
  // dtype is at least as wide as the first element's.
  const leastSize = isScalar(first) ? (requested ?? dtypeOfScalar(first)).itemSize : 1;
  const leastBytes = sizeOf(shape) * leastSize;
  checkByteLength(leastBytes);
  // From Node 22 on, only asking for the memory tells that there is too little.
  if (leastBytes > 2 ** 32) newBuffer(leastBytes, true);
  const dtype = requested ?? dtypeOfLists(lists, shape);
  const whole = blankConstant(shape, dtype);
  const { storage } = whole;
  const parts: [View, number][] = [];
  visitLists(lists, shape, {
    scalar(value, position) {
      storage.write(position * dtype.itemSize, dtype, value);
    },
    array: (view, position) => parts.push([view, position]),
  });
  for (const [part, position] of parts) {
    const place = sliced(reshaped(whole, [whole.size]), 0, position, part.size);
    copyInto(reshaped(place, part.shape), part);
  }
  return whole;
}

/** An array whose last two axes are matrices. */
export function toMatrices(x: unknown): View {
  return toViewOfRank(x, 2);
}
