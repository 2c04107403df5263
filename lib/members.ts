// The members of NDArray that are not also functions.

import type {
  DType,
  ElementOf,
  FreshTypedArrayOf,
  Nested,
  NestedOfRank,
  TypedArrayOf,
} from '../types/dtype.js';
import { errorIn, showShape } from './core/errors.js';
import { type ArrayLike, isDisposed, type NDArray, own } from './core/ndarray.js';
import './ops/indexing/bracket-index.js';
import './ops/values/deep-equality.js';
import { type Flat, flatOf } from './ops/indexing/flat.js';
import { fill, get, type Index, set } from './ops/indexing/get-set.js';
import { matrixTranspose, transpose } from './ops/shape/axes.js';
import { reinterpret } from './ops/shape/reinterpret.js';
import { addMembers, method } from './ops/support/method.js';
import { formatTable } from './ops/values/print/table.js';
import { formatArray, formatValues } from './ops/values/print/text.js';
import {
  dataOf,
  item,
  type JsonElement,
  type ToArrayOptions,
  toArray,
  toJSON,
  toNumber,
  toTypedArray,
} from './ops/values/to-values.js';

declare module './core/ndarray.js' {
  interface NDArray<D extends DType> {
    /** A view with the axes reversed. */
    readonly T: NDArray<D>;
    /** A view with the last two axes swapped. */
    readonly mT: NDArray<D>;
    /** A typed array that shares the array's memory, which must be C-contiguous. */
    readonly data: TypedArrayOf<D>;
    /**
     * The elements in C order, to iterate over, or to read and write by their place in that order.
     * @example const x = nd.array([[1, 2], [3, 4]]);
     * x.T.flat[1] = 9;
     * Array.from(x.flat) // => [1, 2, 9, 4]
     */
    readonly flat: Flat<D>;
    /**
     * The same memory read as another dtype. With another item size, the last axis grows or shrinks
     * to hold the same bytes, and must be contiguous. The elements must be aligned for the dtype.
     * @example nd.array([1], { dtype: 'float32' }).view('uint32') // => [0x3f800000]
     * nd.array([[1, 2, 0, 1]], { dtype: 'uint8' }).view('uint16') // => [[513, 256]]
     */
    view<T extends DType = D>(dtype?: T): NDArray<NoInfer<T>>;
    /** Selects by NumPy's rules: a view, unless an index is an array or every axis has an integer. */
    get(...index: Index[]): NDArray<D>;
    /** Writes the last argument, broadcast and cast, to what the others select. The last repeat wins. */
    set(...args: [...index: Index[], value: ArrayLike]): this;
    /** Writes `value` to every element. */
    fill(value: ArrayLike): this;
    /** One element: by an index for each axis, by its place in C order, or the only one. */
    item(...index: (number | bigint | NDArray)[]): ElementOf<D>;
    /** The only element as a number. Throws if that would lose digits. */
    toNumber(): number;
    /**
     * Nested lists of the elements; for rank 0, the element. With `ndim` it checks the rank, and
     * has a type such as `number[][]`.
     * @example nd.eye(2).toArray({ ndim: 2 }) // => [[1, 0], [0, 1]]
     * nd.eye(2).toArray({ ndim: 1 }) // => throws ERR_ND_SHAPE
     */
    toArray<N extends number>(options: ToArrayOptions<N>): NestedOfRank<ElementOf<D>, N>;
    toArray(): Nested<ElementOf<D>>;
    /** Like `toArray`, with 64-bit integers as numbers where safe and as strings otherwise. */
    toJSON(): Nested<JsonElement<D>>;
    /** A fresh typed array of the elements, in C order. */
    toTypedArray(): FreshTypedArrayOf<D>;
    /** The values as NumPy prints them. */
    toString(): string;
    /**
     * The elements that `toString` shows, as an HTML table. Jupyter's kernels call this.
     * @example nd.eye(2)._toHtml().includes('<caption>float64 [2, 2]</caption>') // => true
     */
    _toHtml(): string;
    /** Yields `get(0)`, `get(1)` and so on. */
    [Symbol.iterator](): Iterator<NDArray<D>>;
    /** An array of one element acts as its number. */
    [Symbol.toPrimitive](hint: string): number | string;
  }
}

function* rowsOf(x: NDArray): Iterator<NDArray> {
  for (let index = 0; index < x.shape[0]; index++) yield get(x, index);
}

/** What an operator such as `+` or `<` gets for an array. */
function toOperandNumber(x: NDArray): number {
  if (own(x).size === 1 || isDisposed(x)) return toNumber(x);
  const fault = `only an array of one element acts as a number, got shape ${showShape(x.shape)}`;
  const mend =
    'write a.add(b) for a + b, and likewise subtract, multiply, divide, less and greater';
  throw errorIn('toNumber', 'ERR_ND_SHAPE', `${fault}; ${mend}, or String(a) for text`);
}

/** Logging never throws: an array with no values to show says why. */
function inspectArray(x: NDArray): string {
  try {
    return formatArray(x);
  } catch (error) {
    const reason = isDisposed(own(x)) ? 'disposed' : (error as { code?: string }).code;
    return `array(<${reason}>, shape=${showShape(x.shape)}, dtype=${x.dtype})`;
  }
}

addMembers({
  get T(): NDArray {
    return transpose(this as NDArray);
  },
  get mT(): NDArray {
    return matrixTranspose(this as NDArray);
  },
  get data(): unknown {
    return dataOf(this as NDArray);
  },
  get flat(): Flat {
    return flatOf(this as NDArray);
  },
  // Outside strict mode, an assignment would otherwise be dropped without an error.
  set flat(_: unknown) {
    throw errorIn('flat', 'ERR_ND_ARGUMENT', 'it cannot be assigned to; use x.fill(values)');
  },
  view: method(reinterpret),
  get: method(get),
  set: method(set),
  fill: method(fill),
  item: method(item),
  toNumber: method(toNumber),
  toArray: method(toArray),
  toJSON: method(toJSON),
  toTypedArray: method(toTypedArray),
  toString: method(formatValues),
  _toHtml: method(formatTable),
  [Symbol.iterator](this: NDArray): Iterator<NDArray> {
    if (own(this).ndim === 0)
      throw errorIn('iterate', 'ERR_ND_SHAPE', 'a rank-0 array has no axis');
    return rowsOf(this);
  },
  [Symbol.toPrimitive](this: NDArray, hint: string): number | string {
    if (hint !== 'string') return toOperandNumber(this);
    const element = own(this).size === 1 ? item(this) : undefined;
    return element === undefined || typeof element === 'object' ? formatValues(this) : `${element}`;
  },
  [Symbol.for('nodejs.util.inspect.custom')]: method(inspectArray),
  // Deno's kernel for Jupyter calls this, and IJavascript calls `_toHtml`.
  [Symbol.for('Jupyter.display')](this: NDArray): Record<string, string> {
    return { 'text/html': formatTable(this), 'text/plain': formatArray(this) };
  },
});
