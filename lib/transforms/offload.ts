import type { Signal } from '../../types/platform.js';
import { fail, show } from '../core/errors.js';
import { peekView } from '../core/ndarray.js';
import { isPlainObject, reachableFrom, wrap } from '../memory/scope.js';
import { readOptions, toSignal } from '../ops/support/arguments.js';
import { STARTS_A_JOB, startingAsync } from '../runtime/async-op.js';
import type { Binding } from './program/binding.js';
import { Program } from './program/program.js';
import { runLater } from './program/run.js';
import { Trace } from './trace/trace.js';

export interface OffloadOptions {
  /** Aborting it stops the work, and rejects with the signal's reason. @default None */
  signal?: Signal | undefined;
}

/**
 * An input in the result becomes a view of it, which can be disposed on its own. The lists and
 * objects around it may be the caller's, so they are copied and not changed.
 */
function withNewHandles<T>(result: T, trace: Trace): T {
  const reachable = [...reachableFrom(result)];
  const copies = new Map<unknown, object>();
  for (const value of reachable) {
    const view = peekView(value);
    if (view !== undefined && !trace.owns(view.storage)) copies.set(value, wrap(view));
  }
  if (copies.size === 0) return result;
  const containers = reachable.filter((value) => Array.isArray(value) || isPlainObject(value));
  for (const each of containers) copies.set(each, Array.isArray(each) ? each.slice() : { ...each });
  for (const each of containers) {
    const copy = copies.get(each) as Record<string, unknown>;
    for (const [key, member] of Object.entries(copy)) copy[key] = copies.get(member) ?? member;
  }
  return copies.get(result) as T;
}

function startOffload<T>(fn: () => T, signal: AbortSignal | undefined): Promise<T> {
  const trace = new Trace('offload');
  const result = trace.run({ fn, finish: (returned) => withNewHandles(returned, trace) });
  try {
    // `fn` itself may have aborted it.
    signal?.throwIfAborted();
    const survivors = trace.survivors();
    const program = new Program(trace.instructions, new Set(survivors.values()));
    const collect = (binding: Binding): T => {
      for (const [storage, slot] of survivors) {
        const values = binding.resultOf(slot);
        values.retain();
        storage.setBacking(values);
      }
      return result;
    };
    return runLater(program, [], collect, signal);
  } finally {
    trace.release();
  }
}

/**
 * Records the ops in `fn`, runs them off this thread, and resolves with what `fn` returned. The
 * job sees its inputs as they are at the call, and releases its temporaries.
 * @example await nd.offload(() => nd.arange(3).multiply(2)) // => [0, 2, 4]
 */
export function offload<T>(fn: () => T, options?: OffloadOptions, ...surplus: []): Promise<T> {
  return startingAsync('offload', STARTS_A_JOB, () => {
    const signal = toSignal(readOptions(options, ['signal']).signal);
    if (typeof fn !== 'function' || surplus.length > 0) {
      fail('ERR_ND_ARGUMENT', `takes a function and options, got ${show([fn, ...surplus])}`);
    }
    signal?.throwIfAborted();
    return startOffload(fn, signal);
  });
}
