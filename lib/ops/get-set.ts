import type { DType } from '../../types/dtype.js';
import { fail } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { op } from '../runtime/op.js';
import { toInteger } from './arguments.js';
import { type BasicIndex, parseIndex, selectBasic } from './basic-index.js';
import { toView } from './convert.js';
import { copyInto, copyOf } from './copy.js';
import { writableViewOf } from './output.js';

/** An integer, a string of slices such as `'1:, ::2'`, `'...'`, or `null` for a new axis. */
export type Index = number | bigint | string | null;

function toIndices(args: readonly unknown[]): BasicIndex[] {
  const indices: BasicIndex[] = [];
  for (const arg of args) {
    if (typeof arg === 'string') for (const index of parseIndex(arg)) indices.push(index);
    else indices.push(arg === null ? null : toInteger(arg, 'an index'));
  }
  return indices;
}

/** As in NumPy, the value may have extra leading axes of size 1. */
function assignTo(target: View, value: unknown): void {
  let source = toView(value, target.dtype);
  while (source.rank > target.rank && source.shape[0] === 1) source = source.withoutAxes([0]);
  copyInto(target, source.rank === 0 ? source : source.broadcastTo(target.shape));
}

export const get = op(
  'get',
  <D extends DType>(x: NDArray<D>, ...index: Index[]): NDArray<D> => {
    const indices = toIndices(index);
    const selected = selectBasic(toView(x), indices);
    const isElement = selected.rank === 0 && !indices.includes('...');
    return wrap(isElement ? copyOf(selected) : selected);
  },
  Infinity,
);

export const set = op(
  'set',
  <X extends NDArray>(x: X, ...args: [...index: Index[], value: ArrayLike]): X => {
    if (args.length === 0) fail('ERR_ND_ARGUMENT', 'needs a value');
    const indices = toIndices(args.slice(0, -1));
    assignTo(selectBasic(writableViewOf(x, 'the array'), indices), args.at(-1));
    return x;
  },
  Infinity,
);

export const fill = op('fill', <X extends NDArray>(x: X, value: ArrayLike): X => {
  assignTo(writableViewOf(x, 'the array'), value);
  return x;
});
