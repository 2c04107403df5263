// The user's control over memory.

import { errorIn, fail, show } from '../../core/errors.js';
import { isNDArray, type NDArray, viewOf } from '../../core/ndarray.js';
import { emptyCaches } from '../../memory/allocator.js';
import { type MemoryInfo, poolInfo } from '../../memory/pool.js';
import { closeScope, openScope, untrack } from '../../memory/scope.js';
import { settleEverySurvivor } from '../../memory/survivors.js';
import { op, silenceIfPromise } from '../../runtime/op.js';
import { watchers } from '../../runtime/reading.js';

/**
 * Runs `fn` and disposes every array made inside, except those it returns, alone or in lists and
 * plain objects. It also cleans up if `fn` throws. `fn` must be synchronous.
 * @example nd.scope(() => nd.arange(3).multiply(2).add(1)) // => [1, 3, 5]
 */
export function scope<T>(fn: () => T, ...surplus: []): T {
  if (typeof fn !== 'function' || surplus.length > 0) {
    throw errorIn('scope', 'ERR_ND_ARGUMENT', `takes one function, got ${show([fn, ...surplus])}`);
  }
  const mark = openScope();
  let kept: T | undefined;
  try {
    const result = fn();
    if (silenceIfPromise(result)) {
      const detail = 'the function returned a promise, but a scope ends before any await';
      throw errorIn('scope', 'ERR_ND_ARGUMENT', detail);
    }
    kept = result;
    return result;
  } finally {
    closeScope(mark, kept);
  }
}

/**
 * Exempts `x` from the enclosing scopes, and returns it.
 * @example
 * let cached;
 * nd.scope(() => { cached = nd.keep(nd.ones(2)); });
 * cached // => [1, 1]
 */
export const keep = op('keep', <X extends NDArray>(x: X): X => {
  if (!isNDArray(x)) fail('ERR_ND_ARGUMENT', `expected an NDArray, got ${show(x)}`);
  viewOf(x);
  untrack(x);
  for (const watcher of watchers) watcher.noteKept(x);
  return x;
});

/**
 * What the pool of released memory holds, on this thread.
 * @example nd.trim();
 * nd.memory().pooledBytes // => 0
 */
export const memory = op('memory', (): MemoryInfo => poolInfo());

/**
 * Empties the pool, leaving its memory to the garbage collector, and frees the FFT plans. It first
 * computes deferred results, so that they let go of their operands.
 * @example nd.zeros(1000).dispose();
 * nd.trim();
 * nd.memory().pooledBytes // => 0
 */
export const trim = op('trim', (): void => {
  settleEverySurvivor();
  emptyCaches();
});
