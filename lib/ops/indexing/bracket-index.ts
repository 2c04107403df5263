// JavaScript would store `x[0] = 9` as a property that no op sees. A proxy above NDArray's prototype
// refuses that. Only a look-up that finds no member gets so far, so methods cost no more for it.
// Reading `x[0]` gives undefined, since generic code probes values that way.

import { errorIn } from '../../core/errors.js';
import { NDArray } from '../../core/ndarray.js';

/** Whether a property's key is what a number, a slice, a list or an array turns into in brackets. */
export function looksLikeIndex(key: string | symbol): key is string {
  return typeof key === 'string' && /^[-\d:.[]/.test(key);
}

const refusingIndices: ProxyHandler<object> = {
  set(target, key, value, receiver): boolean {
    if (looksLikeIndex(key)) {
      const mend = 'for x[i] = value, write x.set(i, value)';
      throw errorIn('index', 'ERR_ND_INDEX', `brackets cannot index an NDArray; ${mend}`);
    }
    return Reflect.set(target, key, value, receiver);
  },
};

Object.setPrototypeOf(NDArray.prototype, new Proxy({}, refusingIndices));
