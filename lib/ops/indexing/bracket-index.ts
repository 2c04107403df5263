// JavaScript would read `x[0]` as undefined, and store `x[0] = 9` as a property that no op sees.
// A proxy above NDArray's prototype refuses both. Only a look-up that finds no member gets that far,
// so methods and getters cost no more for it.

import { errorIn } from '../../core/errors.js';
import { NDArray } from '../../core/ndarray.js';

/** Whether a property's key is what a number, a slice, a list or an array turns into in brackets. */
export function looksLikeIndex(key: string | symbol): key is string {
  return typeof key === 'string' && /^[-\d:.[]/.test(key);
}

function refuseBrackets(mend: string): never {
  throw errorIn('index', 'ERR_ND_INDEX', `brackets cannot index an NDArray; ${mend}`);
}

const refusingIndices: ProxyHandler<object> = {
  get(target, key, receiver): unknown {
    if (looksLikeIndex(key)) refuseBrackets('for x[i], write x.get(i), or x.item(i) for a number');
    return Reflect.get(target, key, receiver);
  },
  set(target, key, value, receiver): boolean {
    if (looksLikeIndex(key)) refuseBrackets('for x[i] = value, write x.set(i, value)');
    return Reflect.set(target, key, value, receiver);
  },
};

Object.setPrototypeOf(NDArray.prototype, new Proxy({}, refusingIndices));
