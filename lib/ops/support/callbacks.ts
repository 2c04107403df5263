// Functions of the user's that an op calls.

import type { DTypeInfo } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { View } from '../../core/view.js';
import { callUser, silenceIfPromise } from '../../runtime/op.js';
import { toView } from './convert.js';

export function requireFunction(fn: unknown): void {
  if (typeof fn !== 'function') fail('ERR_ND_ARGUMENT', `expected a function, got ${show(fn)}`);
}

/** The op's scope ends when it returns, so it cannot wait for a promise. */
export function callNow(callback: () => unknown): unknown {
  const result = callUser(callback);
  if (silenceIfPromise(result)) fail('ERR_ND_ARGUMENT', 'the function must not return a promise');
  return result;
}

/** The array that `callback` returns, read as `toView` reads it. */
export function arrayFrom(callback: () => unknown, dtype?: DTypeInfo): View {
  return toView(callNow(callback), dtype);
}
