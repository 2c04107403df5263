// How node:assert, Jest, Vitest and chai come to compare arrays by dtype, shape and values.
//
// They all go by an object's own enumerable fields, and giving each new array a getter for its
// values would cost about as much as a small op. So an array's `CONTENTS` field starts as a number
// that no other array has. Before they read fields, these libraries ask what kind of object they
// have, and the getters that answer put a description in the number's place. A library that never
// asks, like a frozen array, is left with the numbers, and finds two arrays unequal.

import type { DType } from '../../../types/dtype.js';
import { CONTENTS, isNDArray, type NDArray } from '../../core/ndarray.js';
import { addMembers } from '../support/method.js';
import { toArray } from './to-values.js';

declare module '../../core/ndarray.js' {
  interface NDArray<D extends DType> {
    readonly [Symbol.toStringTag]: 'NDArray';
  }
}

function describe(x: NDArray): object {
  return {
    dtype: x.dtype,
    shape: x.shape,
    get values(): unknown {
      try {
        return toArray(x);
      } catch (error) {
        // A new symbol equals nothing, and a diff shows why there are no values.
        return Symbol((error as Error).message);
      }
    },
  };
}

/** `x` may also be the prototype, or the copy that Jest makes of an array to draw its diff. */
function revealContents(x: unknown): void {
  if (isNDArray(x) && typeof x[CONTENTS] === 'number') Reflect.set(x, CONTENTS, describe(x));
}

addMembers({
  get [Symbol.toStringTag](): string {
    revealContents(this);
    return 'NDArray';
  },

  /** Jest and Vitest ask this first, to learn whether a value is one of their own matchers. */
  get asymmetricMatch(): undefined {
    revealContents(this);
    // Next they iterate whatever has an iterator, and that of rank 0 only throws. `undefined` in
    // its place would let `Array.from` give an empty list, where `false` is still an error.
    if (isNDArray(this) && this.ndim === 0) {
      Reflect.defineProperty(this, Symbol.iterator, { value: false });
    }
    return undefined;
  },

  /** What Jest copies for its diff. It would otherwise call every getter, `mT` and `data` too. */
  get [Symbol.for('@jest/serializableProperties')](): string[] {
    revealContents(this);
    return [CONTENTS];
  },
});
