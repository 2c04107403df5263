// The methods that take values out of an array.

import type { DType, ElementOf, Nested, Scalar, TypedArrayOf } from '../../../types/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { wrapIndex } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { STOP_GRADIENT } from '../../primitives/support/derivatives.js';
import { op } from '../../runtime/op.js';
import { READ_LATER, requireEager, watchers } from '../../runtime/reading.js';
import { readOptions, toCount, toInteger } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { copyToBuffer } from '../support/copy-to-buffer.js';
import { exposeElements, readAt, readNested } from '../support/read.js';

/** An element as JSON holds it. */
export type JsonElement<D extends DType> =
  ElementOf<D> extends infer E ? (E extends bigint ? number | string : E) : never;

export interface ToArrayOptions<N extends number = number> {
  /** The number of axes that the array must have, which gives the result its type. */
  ndim: N;
}

function onlyElement(view: View): Scalar {
  if (view.size !== 1) {
    fail('ERR_ND_SHAPE', `needs an array of one element, got shape ${showShape(view.shape)}`);
  }
  return readAt(view, 0);
}

function elementAt(view: View, index: readonly unknown[]): Scalar {
  if (index.length === 0) return onlyElement(view);
  if (index.length === 1 && view.rank !== 1) {
    return readAt(view, view.skipTo(wrapIndex(toInteger(index[0], 'index'), view.size)));
  }
  if (index.length !== view.rank) {
    fail('ERR_ND_INDEX', `${index.length} indices for rank ${view.rank}`);
  }
  let skip = 0;
  for (let axis = 0; axis < index.length; axis++) {
    skip += wrapIndex(toInteger(index[axis], 'index'), view.shape[axis], axis) * view.strides[axis];
  }
  return readAt(view, skip);
}

export const item = op(
  'item',
  <D extends DType>(x: NDArray<D>, ...index: (number | bigint | NDArray)[]): ElementOf<D> =>
    elementAt(toView(x), index) as ElementOf<D>,
  Infinity,
);

export const toNumber = op('toNumber', (x: NDArray): number => {
  const element = onlyElement(toView(x));
  const number = typeof element === 'object' ? element.re : Number(element);
  const isExact =
    typeof element === 'object'
      ? element.im === 0
      : typeof element !== 'bigint' || BigInt(number) === element;
  if (!isExact) fail('ERR_ND_VALUE', `no number equals ${show(element)}; use item()`);
  return number;
});

export const toArray = op(
  'toArray',
  <D extends DType>(x: NDArray<D>, options?: Partial<ToArrayOptions>): Nested<ElementOf<D>> => {
    const { ndim } = readOptions(options, ['ndim']);
    const view = toView(x);
    if (ndim !== undefined && toCount(ndim, 'ndim') !== view.rank) {
      fail('ERR_ND_SHAPE', `expected ndim ${ndim}, got shape ${showShape(view.shape)}`);
    }
    return readNested(view, (element) => element as ElementOf<D>);
  },
);

function toJsonElement(element: Scalar): unknown {
  if (typeof element !== 'bigint') return element;
  return Number.isSafeInteger(Number(element)) ? Number(element) : String(element);
}

export const toJSON = op(
  'toJSON',
  <D extends DType>(x: NDArray<D>): Nested<JsonElement<D>> =>
    readNested(toView(x), toJsonElement as (element: Scalar) => JsonElement<D>),
  // JSON.stringify passes the key.
  2,
);

export const toTypedArray = op(
  'toTypedArray',
  <D extends DType>(x: NDArray<D>): TypedArrayOf<D> => {
    requireEager('it reads values', READ_LATER);
    const view = toView(x);
    // The copy is a constant, and not a write that `grad` must follow.
    const copy = copyToBuffer(watchers.length > 0 ? STOP_GRADIENT(view, undefined) : view);
    return exposeElements(copy) as TypedArrayOf<D>;
  },
);

export const dataOf = op('data', <D extends DType>(x: NDArray<D>): TypedArrayOf<D> => {
  requireEager('it reads values', READ_LATER);
  const view = toView(x);
  if (!view.isDense()) {
    const layout = `shape ${showShape(view.shape)} with strides ${showShape(view.strides)}`;
    fail('ERR_ND_LAYOUT', `${layout} is not C-contiguous; use copy().data or toTypedArray()`);
  }
  return exposeElements(view) as TypedArrayOf<D>;
});
