import type { DType, Scalar, TypedArray } from '../../types/dtype.js';
import { fail, failReceiver, OF_THIS_COPY } from './errors.js';
import { checkRank } from './shape.js';
import { View } from './view.js';

/** Anything that stands for an array: an NDArray, a typed array, a scalar or nested lists. */
export type ArrayLike = NDArray | TypedArray | Scalar | readonly ArrayLike[];

/** One integer or several: a shape, axes, shifts or repeats. */
export type Integers = number | bigint | readonly (number | bigint)[] | TypedArray | NDArray;

/** @internal The key of the field that deep comparisons go by; see lib/ops/values/deep-equality.ts. */
export const CONTENTS = '(contents)';
/** @internal The key of the field that stops `structuredClone` and `postMessage`. */
export const CLONE = '(clone)';

/** Cloning a symbol throws an error that quotes its description, so this one holds the advice. */
const UNCLONEABLE = Symbol('an NDArray: use copy(), or toMessage() to post it');

let lastIdentity = 0;

/** A number that tells arrays apart. It wraps around, so that V8 can keep it as a small integer. */
function nextIdentity(): number {
  lastIdentity = (lastIdentity + 1) & 0x3fffffff;
  return lastIdentity;
}

let hasBrand: (value: object) => boolean;
/**
 * A copy of `hasBrand` for values that are almost always arrays. V8 inlines the test only while it
 * has seen few kinds of object, so lists and options must not reach this copy.
 */
let hasExpectedBrand: (value: object) => boolean;
let liveViewOf: (x: NDArray) => View | undefined;
let lastViewOf: (x: NDArray) => View;
/** @internal Does what `x.dispose()` does, without checking that `x` is an array. */
export let disposeHandle: (x: NDArray) => void;
/** @internal The array's last position on the stack of lib/memory/scope.ts. */
export let stackIndexOf: (x: NDArray) => number;
/** @internal */
export let setStackIndex: (x: NDArray, index: number) => void;

/**
 * An n-dimensional array. Make one with `array`, `zeros` and the like, not with `new`.
 * @example nd.zeros([2, 3]) instanceof nd.NDArray // => true
 */
export class NDArray<out D extends DType = DType> {
  // Private, so that neither inspection nor structuredClone reaches memory shared with other arrays.
  readonly #view: View;
  #isDisposed = false;
  #shape: readonly number[] | undefined;
  #stackIndex = 0;
  /** @internal With only private fields, a deep comparison would find any two arrays equal. */
  [CONTENTS]: unknown = nextIdentity();
  /** @internal With only private fields, a clone would be an empty object. */
  readonly [CLONE] = UNCLONEABLE;

  static {
    hasBrand = (value) => #view in value;
    hasExpectedBrand = (value) => #view in value;
    lastViewOf = (x) => x.#view;
    liveViewOf = (x) => (x.#isDisposed ? undefined : x.#view);
    stackIndexOf = (x) => x.#stackIndex;
    setStackIndex = (x, index) => {
      x.#stackIndex = index;
    };
    disposeHandle = (x) => {
      if (x.#isDisposed) return;
      x.#isDisposed = true;
      x.#view.storage.dispose();
    };
  }

  protected constructor(view: unknown) {
    if (!(view instanceof View)) fail('ERR_ND_ARGUMENT', 'use array() to make an NDArray');
    checkRank(view.shape.length);
    view.storage.retain();
    this.#view = view;
  }

  /** The size of each axis. */
  get shape(): readonly number[] {
    // Views share their shape, so the user gets a copy.
    const self = own(this);
    self.#shape ??= Object.freeze(self.#view.shape.slice());
    return self.#shape;
  }

  /** The distance between neighbours on each axis, in elements. */
  get strides(): readonly number[] {
    return Object.freeze(own(this).#view.strides.map((stride) => stride + 0));
  }

  /** The number of axes. */
  get ndim(): number {
    return own(this).#view.shape.length;
  }

  /** The number of elements. */
  get size(): number {
    return own(this).#view.size;
  }

  /** The type of the elements. */
  get dtype(): D {
    return own(this).#view.dtype.name as D;
  }

  /**
   * The bytes in one element.
   * @example nd.zeros(3, { dtype: 'float32' }).itemsize // => 4
   */
  get itemsize(): number {
    return own(this).#view.dtype.itemSize;
  }

  /**
   * The bytes in all the elements, `size * itemsize`, whatever memory a view shares or repeats.
   * @example nd.zeros([2, 3], { dtype: 'float32' }).nbytes // => 24
   */
  get nbytes(): number {
    const view = own(this).#view;
    return view.size * view.dtype.itemSize;
  }

  /** False once user code can reach the buffer, through `asarray`, `frombuffer` or `data`. */
  get isPrivate(): boolean {
    return own(this).#view.storage.isPrivate;
  }

  /** Lets the memory be reused now, once no view needs it. The array cannot be used afterwards. */
  dispose(): void {
    disposeHandle(own(this));
  }

  [Symbol.dispose](): void {
    own(this).dispose();
  }

  /** @internal */
  get [OF_THIS_COPY](): true {
    return true;
  }
}

/**
 * Whether a value is an NDArray.
 * @example nd.isNDArray([1, 2]) // => false
 */
export function isNDArray(value: unknown): value is NDArray {
  return typeof value === 'object' && value !== null && hasBrand(value);
}

/** @internal `isNDArray`, but quicker, for an argument that stands for an array. */
export function isHandle(value: unknown): value is NDArray {
  if (typeof value !== 'object' || value === null) return false;
  return !Array.isArray(value) && !ArrayBuffer.isView(value) && hasExpectedBrand(value);
}

/** @internal Returns a member's `this`, or throws if that is no array, but a proxy for one, say. */
export function own<X>(self: X): X {
  const isArray = typeof self === 'object' && self !== null && hasExpectedBrand(self);
  return isArray ? self : failReceiver('an NDArray', self);
}

/** @internal */
export const createHandle = <D extends DType>(view: View): NDArray<D> =>
  new (NDArray as unknown as new (view: View) => NDArray<D>)(view);

/** @internal */
export function isDisposed(x: NDArray): boolean {
  return liveViewOf(x) === undefined;
}

/** @internal The view of `value`, or undefined unless it is an array that is not disposed. */
export function peekView(value: unknown): View | undefined {
  return isHandle(value) ? liveViewOf(value) : undefined;
}

/**
 * @internal While a function is being compiled, the observer is told of each array that an op
 * reads. It answers whether the array may be read although it was disposed.
 */
export const reads: { observer: { noteArray(x: NDArray): boolean } | undefined } = {
  observer: undefined,
};

/** @internal */
export function viewOf(x: NDArray): View {
  const view = reads.observer?.noteArray(x) ? lastViewOf(x) : liveViewOf(x);
  const { storage } = view ?? lastViewOf(x);
  // An array that escaped from a trace is disposed too, but its storage has the better message.
  if (view !== undefined || storage.isPrivate) storage.check();
  return view ?? failDisposed();
}

/** @internal */
export function failDisposed(): never {
  const cause = 'the array was disposed, by dispose() or at the end of a scope';
  const mend = 'to outlive its scope, an array must be returned from it or passed to keep()';
  return fail('ERR_ND_DISPOSED', `${cause}; ${mend}`);
}
