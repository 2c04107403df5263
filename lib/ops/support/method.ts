// Ops become methods here, because the class itself lies below them.

import { NDArray } from '../../core/ndarray.js';

/** `apply` with its first argument as `this`. Its type parameters carry over. */
export function method<X, Rest extends unknown[], Result>(
  apply: (x: X, ...rest: Rest) => Result,
): (this: X, ...rest: Rest) => Result {
  return function (...rest) {
    return apply(this, ...rest);
  };
}

/** Adds methods and getters to every NDArray. As in a class, they are not enumerable. */
export function addMembers(members: object): void {
  for (const key of Reflect.ownKeys(members)) {
    const descriptor = Object.getOwnPropertyDescriptor(members, key) as PropertyDescriptor;
    descriptor.enumerable = false;
    Object.defineProperty(NDArray.prototype, key, descriptor);
  }
}
