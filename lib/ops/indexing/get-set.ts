import { types } from 'node:util';
import type { DType, TypedArray } from '../../../types/dtype.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, isHandle, type NDArray, peekView, viewOf } from '../../core/ndarray.js';
import { type Slice, SliceIndex } from '../../core/slice.js';
import { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { type BasicIndex, selectBasic } from '../../primitives/indexing/basic-index.js';
import { COPY_ELEMENT, GET_ELEMENT, SET_ELEMENT } from '../../primitives/indexing/element.js';
import { fitValue } from '../../primitives/indexing/fit-value.js';
import { copyInto } from '../../primitives/support/assign.js';
import { copyOf } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { toInteger } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { writableViewOf } from '../support/output.js';
import { type AnyIndex, readIndexed, writeIndexed } from './array-index.js';
import { parseIndex } from './parse-index.js';
import { requireIndicesOrMask } from './positions.js';
import { boundsOf } from './slice.js';

/**
 * An integer, a string of slices such as `'1:, ::2'`, what `slice` returns, `'...'`, `null` for a new axis, an array of
 * indices, or a mask of bools.
 */
export type Index =
  number | bigint | string | Slice | null | boolean | NDArray | TypedArray | readonly ArrayLike[];

function toIndex(arg: unknown): AnyIndex {
  if (typeof arg === 'number') return toInteger(arg, 'an index');
  if (arg === null) return null;
  if (isHandle(arg)) return requireIndicesOrMask(viewOf(arg));
  if (arg instanceof SliceIndex) return boundsOf(arg);
  const isArray = typeof arg === 'boolean' || Array.isArray(arg) || types.isTypedArray(arg);
  return isArray ? requireIndicesOrMask(toView(arg)) : toInteger(arg, 'an index');
}

export function toIndices(args: readonly unknown[]): readonly AnyIndex[] {
  if (args.length === 1)
    return typeof args[0] === 'string' ? parseIndex(args[0]) : [toIndex(args[0])];
  if (args.length === 2 && typeof args[0] !== 'string' && typeof args[1] !== 'string') {
    return [toIndex(args[0]), toIndex(args[1])];
  }
  const indices: AnyIndex[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at];
    if (typeof arg === 'string') for (const index of parseIndex(arg)) indices.push(index);
    else indices.push(toIndex(arg));
  }
  return indices;
}

/** Whether there is an integer for each axis. */
function namesElement(args: readonly unknown[], view: View): args is readonly number[] {
  if (args.length !== view.shape.length) return false;
  for (let axis = 0; axis < args.length; axis++) if (!Number.isInteger(args[axis])) return false;
  return true;
}

export function areBasic(indices: readonly AnyIndex[]): indices is readonly BasicIndex[] {
  for (let at = 0; at < indices.length; at++) if (indices[at] instanceof View) return false;
  return true;
}

function assignTo(target: View, value: unknown): void {
  copyInto(target, fitValue(toView(value, target.dtype), target.shape));
}

export const get = op(
  'get',
  <D extends DType>(x: NDArray<D>, ...index: Index[]): NDArray<D> => {
    const view = toView(x);
    if (namesElement(index, view)) return wrap(GET_ELEMENT([view], { index }));
    const indices = toIndices(index);
    if (!areBasic(indices)) return wrap(readIndexed(view, indices));
    const selected = selectBasic(view, indices);
    const isElement = selected.rank === 0 && !indices.includes('...');
    return wrap(isElement ? copyOf(selected) : selected);
  },
  Infinity,
);

/** Does the commonest write of a scalar loop, if that is what the arguments ask for. */
function setElement(x: NDArray, index: readonly unknown[], value: unknown): boolean {
  const isNumber = typeof value === 'number' || typeof value === 'bigint';
  if (!isNumber && peekView(value)?.rank !== 0) return false;
  const whole = writableViewOf(x, 'the array');
  if (!namesElement(index, whole)) return false;
  if (isNumber) {
    SET_ELEMENT([whole], { index, value }, whole);
    return true;
  }
  const element = viewOf(value as NDArray);
  if (element.dtype === whole.dtype) COPY_ELEMENT([whole, element], { index }, whole);
  return element.dtype === whole.dtype;
}

export const set = op(
  'set',
  <X extends NDArray>(x: X, ...args: [...index: Index[], value: ArrayLike]): X => {
    if (args.length === 0) fail('ERR_ND_ARGUMENT', 'needs a value');
    const value = args.pop();
    if (setElement(x, args, value)) return x;
    const indices = toIndices(args);
    const view = writableViewOf(x, 'the array');
    if (areBasic(indices)) assignTo(selectBasic(view, indices), value);
    else writeIndexed(view, indices, toView(value, view.dtype));
    return x;
  },
  Infinity,
);

export const fill = op('fill', <X extends NDArray>(x: X, value: ArrayLike): X => {
  assignTo(writableViewOf(x, 'the array'), value);
  return x;
});
