// Calls the user's function under `vmap` or `grad`.

import { fail, show } from '../core/errors.js';
import { type Transform, within } from '../primitives/support/stack.js';
import { callUser, silenceIfPromise } from '../runtime/op.js';
import { type Watcher, watchers } from '../runtime/reading.js';

export function requireFunction(fn: unknown, what = 'fn'): void {
  if (typeof fn !== 'function')
    fail('ERR_ND_ARGUMENT', `${what} must be a function, got ${show(fn)}`);
}

export function runWatched(
  transform: Transform & Watcher,
  fn: (...args: never[]) => unknown,
  args: readonly unknown[],
): unknown {
  watchers.push(transform);
  let result: unknown;
  try {
    result = within(transform, () => callUser(() => fn(...(args as never[]))));
  } finally {
    watchers.pop();
  }
  if (!silenceIfPromise(result)) return result;
  return fail('ERR_ND_ARGUMENT', 'the function must not be async or return a promise');
}
