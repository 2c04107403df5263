// Each file function has a blocking and an asynchronous form, such as `loadSync` and `load`. So
// that a format is written only once, it is written as a task: a generator that yields a step
// whenever it has to wait, as for a read. A step can do its work in either form. `runNow` runs a
// task by taking the blocking form of each step, and `runLater` by awaiting the other.

import { type ErrorCode, fail, running, show } from '../core/errors.js';
import { toSignal } from '../ops/support/arguments.js';
import { type Refusal, startingAsync } from '../runtime/async-op.js';
import { callUser, op } from '../runtime/op.js';
import { requireOutside } from '../runtime/reading.js';

interface Step<T> {
  now(): T;
  later(): Promise<T>;
}

export type Task<T> = Generator<Step<unknown>, T, unknown>;

type State<T> = IteratorResult<Step<unknown>, T>;

export function* step<T>(now: () => T, later: () => Promise<T>): Task<T> {
  return (yield { now, later }) as T;
}

/** For a task that has no blocking form. */
export function waitFor<T>(promise: Promise<T>): Task<T> {
  const refuse = (): never => {
    throw new Error('a blocking task cannot wait for a promise');
  };
  return step(refuse, () => promise);
}

/** Runs `task`, and adds `note` to the message of an error that has one of these codes. */
export function* addingToErrors<T>(
  codes: readonly ErrorCode[],
  note: string,
  task: Task<T>,
): Task<T> {
  try {
    return yield* task;
  } catch (error) {
    const { code, message } = Object(error) as { code: ErrorCode; message: string };
    const prefix = `${running.op}: `;
    // An error from the user's own callback or signal passes through unchanged.
    if (!codes.includes(code) || !String(message).startsWith(prefix)) throw error;
    return fail(code, `${message.slice(prefix.length)}; ${note}`);
  }
}

function runNow<T>(task: Task<T>): T {
  let state = task.next();
  while (!state.done) {
    let result: unknown;
    try {
      result = state.value.now();
    } catch (error) {
      state = task.throw(error);
      continue;
    }
    state = task.next(result);
  }
  return state.value;
}

/** Runs up to the first step at once, so the task takes its inputs as they are at the call. */
export async function runLater<T>(name: string, start: () => Task<T>): Promise<T> {
  const task = start();
  // The code between two steps runs as an op. That puts the function's name on its errors, and
  // releases the arrays that it makes, except the task's final result.
  const resume = (next: () => State<T>): State<T> => {
    let state: State<T> | undefined;
    op(name, () => {
      state = next();
      return state.done ? state.value : undefined;
    })();
    return state as State<T>;
  };
  let state = resume(() => task.next());
  while (!state.done) {
    state = await state.value.later().then(
      (result) => resume(() => task.next(result)),
      (error) => resume(() => task.throw(error)),
    );
  }
  return state.value;
}

export const USES_A_FILE: Refusal = ['it reads or writes a file', 'call it before or after'];

export function blockingOp<A extends unknown[], T>(
  name: string,
  body: (...args: A) => Task<T>,
): (...args: A) => T {
  const run = (...args: A): T => {
    requireOutside('vmap', ...USES_A_FILE);
    return runNow(body(...args));
  };
  return op(name, run, body.length);
}

/** An op that uses a file and returns a promise, through which its errors come too. */
export function promiseOp<A extends unknown[], T>(
  name: string,
  body: (...args: A) => Promise<T>,
  arity: number = body.length,
): (...args: A) => Promise<T> {
  const start = op(name, body, arity);
  const call = (...args: A): Promise<T> => startingAsync(name, USES_A_FILE, () => start(...args));
  return Object.defineProperty(call, 'name', { value: name });
}

export function asyncOp<A extends unknown[], T>(
  name: string,
  body: (...args: A) => Task<T>,
): (...args: A) => Promise<T> {
  return promiseOp(name, (...args: A) => runLater(name, () => body(...args)), body.length);
}

/**
 * Counts the work done, and reports it. An abort takes effect only in this class's methods, so it
 * never interrupts a clean-up.
 */
export class Progress {
  readonly #signal: AbortSignal | undefined;
  readonly #onProgress: ((progress: { done: number; total: number }) => void) | undefined;
  #done = 0;
  total = 0;

  constructor({ signal, onProgress }: { signal?: AbortSignal; onProgress?: unknown } = {}) {
    this.#signal = toSignal(signal);
    if (onProgress !== undefined && typeof onProgress !== 'function') {
      fail('ERR_ND_ARGUMENT', `onProgress must be a function, got ${show(onProgress)}`);
    }
    this.#onProgress = onProgress as (() => void) | undefined;
    this.throwIfAborted();
  }

  throwIfAborted(): void {
    this.#signal?.throwIfAborted();
  }

  *advance(amount: number): Task<void> {
    this.#done += amount;
    const report = this.#onProgress;
    if (report !== undefined) {
      const progress = { done: this.#done, total: this.total };
      // The callback is a step, so that it runs outside the op. The op's scope would otherwise
      // dispose any arrays that the callback makes.
      const call = (): void => void callUser(() => report(progress));
      yield* step(call, async () => call());
    }
    this.throwIfAborted();
  }
}
