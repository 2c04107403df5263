// Puts the same values into NDArrays of different memory layouts.

import * as nd from 'stridewise';
import {
  broadcastPositions,
  cStrides,
  Dense,
  gather,
  itemSize,
  positions,
  type Shape,
  scatter,
  sizeOf,
} from './dense';

export const WRITABLE_LAYOUTS = ['C', 'F', 'offset', 'padded', 'reversed', 'stepped'] as const;
/** `owned` is memory that the package allocated; `broadcast` has stride 0 wherever values repeat. */
export const LAYOUTS = [...WRITABLE_LAYOUTS, 'owned', 'broadcast'] as const;
export type Layout = (typeof LAYOUTS)[number];

export interface Placed {
  array: nd.NDArray;
  /** Throws if the array, or the memory around it, has changed. */
  expectUnchanged(context?: string): void;
  /** Throws if the memory around the array's elements has changed. */
  expectMarginsUnchanged(context?: string): void;
}

/** Where the elements lie in a C-ordered base array, and how to view them. */
interface Plan {
  base: Shape;
  strides: Shape;
  start: number;
  view(base: nd.NDArray): nd.NDArray;
}

const FILLER = 0x55;

function sliced(base: Shape, slice: string, first: (n: number) => number, step: number): Plan {
  const strides = cStrides(base);
  return {
    base,
    strides: strides.map((stride) => stride * step),
    start: base.reduce((sum, n, axis) => sum + first(n) * strides[axis], 0),
    view: (x) => (base.length === 0 ? x : x.get(...base.map(() => slice))),
  };
}

function plan(shape: Shape, layout: Layout): Plan {
  // Growing only the last three axes keeps the base small at high ranks.
  const inner = shape.slice(-3);
  const outer = shape.slice(0, -3);
  const grown = (grow: (n: number) => number, slice: string, step: number): Plan => {
    const tail = sliced(inner.map(grow), slice, () => 1, step);
    const base = [...outer, ...tail.base];
    const strides = [...cStrides(base).slice(0, outer.length), ...tail.strides];
    const view = (x: nd.NDArray) => x.get('...', ...inner.map(() => slice));
    return { base, strides, start: tail.start, view };
  };
  switch (layout) {
    case 'F': {
      const base = [...shape].reverse();
      return { base, strides: cStrides(base).reverse(), start: 0, view: (x) => x.T };
    }
    case 'offset': {
      const view = (x: nd.NDArray) => x.get('1:-1').reshape([...shape]);
      return { base: [sizeOf(shape) + 2], strides: cStrides(shape), start: 1, view };
    }
    case 'padded':
      return grown((n) => n + 2, '1:-1', 1);
    case 'stepped':
      return grown((n) => 2 * n + 1, '1::2', 2);
    case 'reversed':
      return sliced(shape, '::-1', (n) => n - 1, -1);
    default:
      return { base: shape, strides: cStrides(shape), start: 0, view: (x) => x };
  }
}

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return Buffer.compare(a, b) === 0;
}

/** A C-ordered NDArray over a copy of the bytes of `x`. */
export function toNd(x: Dense): nd.NDArray {
  return wrap(new Dense(x.dtype, x.shape, x.bytes.slice()));
}

export function toDense(x: nd.NDArray): Dense {
  const { buffer, byteOffset, byteLength } = x.toTypedArray();
  const bytes = new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
  return new Dense(x.dtype, [...x.shape], byteLength < buffer.byteLength ? bytes.slice() : bytes);
}

function wrap(x: Dense): nd.NDArray {
  return nd.frombuffer(x.bytes, { dtype: x.dtype, shape: [...x.shape] });
}

/** `x` with every axis along which it repeats itself cut to length 1. */
function collapse(x: Dense): Dense {
  return x.shape.reduce((kept: Dense, n, axis) => {
    if (n < 2) return kept;
    const shape = kept.shape.map((m, i) => (i === axis ? 1 : m));
    const first = gather(kept, positions(shape, cStrides(kept.shape)), shape);
    const repeated = gather(first, broadcastPositions(shape, kept.shape), kept.shape);
    return sameBytes(repeated.bytes, kept.bytes) ? first : kept;
  }, x);
}

function expectSame(a: Dense, b: Dense, message: string): void {
  if (!sameBytes(a.bytes, b.bytes)) throw new Error(message);
}

export function place(x: Dense, layout: Layout): Placed {
  const values = layout === 'broadcast' ? collapse(x) : x;
  const { base, strides, start, view } = plan(values.shape, layout);
  const contiguous = strides.join() === cStrides(values.shape).join();
  const at = contiguous ? undefined : positions(values.shape, strides, start);
  const writeValues = (into: Dense) => {
    if (at) scatter(values, at, into);
    else if (values.bytes.length > 0) into.bytes.set(values.bytes, start * itemSize(x.dtype));
  };
  const memory = new Dense(x.dtype, base);
  memory.bytes.fill(FILLER);
  writeValues(memory);
  const before = new Dense(x.dtype, base, memory.bytes.slice());

  let array = view(wrap(memory));
  if (layout === 'broadcast') array = nd.broadcastTo(array, [...x.shape]);
  if (layout === 'owned') array = array.copy();
  const now = () => (layout === 'owned' ? toDense(array) : memory);
  return {
    array,
    expectUnchanged: (context = '') => expectSame(now(), before, `${context}: changed ${x}`),
    expectMarginsUnchanged(context = '') {
      if (values.bytes.length === memory.bytes.length) return;
      const restored = new Dense(x.dtype, base, memory.bytes.slice());
      writeValues(restored);
      expectSame(restored, before, `${context}: wrote outside ${x}`);
    },
  };
}

/** An array to pass as `out`, filled so that an element left unwritten shows. */
export function placeOut(like: Dense, layout: Layout): Placed {
  const filled = new Dense(like.dtype, like.shape);
  filled.bytes.fill(FILLER);
  return place(filled, layout);
}

/** Item `n` of a list that repeats for ever. */
export function cycle<T>(items: readonly T[], n: number): T {
  return items[n % items.length];
}
