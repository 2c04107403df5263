import { bracketsAdvice } from '../core/advice.js';
import { fail, running, show } from '../core/errors.js';
import { isNDArray } from '../core/ndarray.js';
import { closeScope, openScope } from '../memory/scope.js';

/**
 * Makes `body` a public op: errors inside it carry its name, a surplus argument throws, and what
 * it allocates but does not return is released. `arity` is needed only with a rest parameter.
 */
export function op<F extends (...args: never[]) => unknown>(
  name: string,
  body: F,
  arity: number = body.length,
): F {
  const call = (...args: never[]): unknown => {
    const outer = running.op;
    running.op = outer ?? name;
    const mark = openScope();
    let result: unknown;
    try {
      if (args.length > arity) refuseSurplus(arity, ...args);
      result = body(...args);
      return result;
    } finally {
      running.op = outer;
      closeScope(mark, result);
    }
  };
  return Object.defineProperty(call, 'name', { value: name }) as F;
}

function refuseSurplus(arity: number, ...args: unknown[]): void {
  const surplus = args.slice(arity).find((value) => value !== undefined);
  if (surplus === undefined) return;
  fail('ERR_ND_ARGUMENT', `surplus argument ${show(surplus)}${bracketsAdvice(surplus)}`);
}

/** Calls the user's function from inside an op, so that the ops it calls report their own names. */
export function callUser<T>(callback: () => T): T {
  const outer = running.op;
  running.op = undefined;
  try {
    return callback();
  } finally {
    running.op = outer;
  }
}

/** Names the errors from `body`, for a function that `op` does not suit. */
export function namingErrors<T>(name: string, body: () => T): T {
  const outer = running.op;
  running.op = outer ?? name;
  try {
    return body();
  } finally {
    running.op = outer;
  }
}

/** Whether `result` is a promise; if so, its rejection is marked as handled. */
export function silenceIfPromise(result: unknown): boolean {
  // Looking for a member that an array lacks is slow; see lib/ops/indexing/bracket-index.ts.
  if (isNDArray(result)) return false;
  if (typeof (result as PromiseLike<unknown> | undefined)?.then !== 'function') return false;
  // It will probably fail on a disposed array, which must not end the process as well.
  Promise.resolve(result).catch(() => undefined);
  return true;
}
