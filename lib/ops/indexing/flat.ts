// `x.flat`: an array's elements by their place in C order, whatever its layout.

import type { DType, ElementOf } from '../../../types/dtype.js';
import { errorIn, show } from '../../core/errors.js';
import { type ArrayLike, type NDArray, own, viewOf } from '../../core/ndarray.js';
import { denseStrides, wrapIndex } from '../../core/shape.js';
import { op } from '../../runtime/op.js';
import { writableViewOf } from '../support/output.js';
import { readAt } from '../support/read.js';
import { looksLikeIndex } from './bracket-index.js';
import { set } from './get-set.js';

/**
 * The elements of an array in C order, to iterate over, or to read and write as `flat[index]`. It
 * holds no copy: reads and writes go to the array.
 */
export interface Flat<D extends DType = DType> extends Iterable<ElementOf<D>> {
  /** The array. */
  readonly base: NDArray<D>;
  /** The number of elements. */
  readonly length: number;
  /** A negative index counts from the end. */
  [index: number]: ElementOf<D>;
}

const read = op('flat', (x: NDArray, index: number): unknown => {
  const view = viewOf(x);
  return readAt(view, view.skipTo(wrapIndex(index, view.size)));
});

const write = op('flat', (x: NDArray, index: number, value: ArrayLike): void => {
  const { shape, size } = writableViewOf(x, 'the array');
  const position = wrapIndex(index, size);
  const coordinates = denseStrides(shape).map(
    (step, axis) => Math.floor(position / step) % shape[axis],
  );
  set(x, ...coordinates, value);
});

function toPlace(key: string | symbol): number {
  if (typeof key === 'string' && /^-?\d+$/.test(key)) return Number(key);
  const mend = 'for several elements use x.ravel().get(index), or x.set(...indices, values)';
  throw errorIn('flat', 'ERR_ND_INDEX', `the index must be one integer, got ${show(key)}; ${mend}`);
}

class FlatElements {
  readonly base: NDArray;
  readonly length: number;

  constructor(base: NDArray) {
    this.base = base;
    this.length = base.size;
  }

  *[Symbol.iterator](): Iterator<unknown> {
    for (let index = 0; index < this.length; index++) yield read(this.base, index);
  }
}

const indexing: ProxyHandler<FlatElements> = {
  get: (flat, key) =>
    looksLikeIndex(key) ? read(flat.base, toPlace(key)) : Reflect.get(flat, key),
  set(flat, key, value): boolean {
    write(flat.base, toPlace(key), value);
    return true;
  },
};

export function flatOf(x: NDArray): Flat {
  return new Proxy(new FlatElements(own(x)), indexing) as Flat;
}
