// A large copy blocks the event loop, which is what a job is meant to avoid, and nothing in the
// user's code shows that it is there. So each kind is reported, once.

import { running } from '../core/errors.js';

const MB = 2 ** 20;
/** A smaller copy takes only a few milliseconds. */
const LEAST_REPORTED_BYTES = 32 * MB;
const LIBRARY_FRAMES = 20;

/** Call it once the copy is in place, since some test setups make `emitWarning` throw. */
export type CopyWarning = (byteLength: number) => void;

function emit(code: string, message: string): void {
  // The library's own frames would fill the stack that `--trace-warnings` shows.
  const { stackTraceLimit } = Error;
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit + LIBRARY_FRAMES);
  try {
    process.emitWarning(message, { type: 'StridewiseWarning', code });
  } finally {
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  }
}

function once(code: string, explain: (size: string) => string): CopyWarning {
  let hasWarned = false;
  return (byteLength) => {
    if (hasWarned || byteLength < LEAST_REPORTED_BYTES) return;
    hasWarned = true;
    const detail = explain(`${Math.round(byteLength / MB)} MiB`);
    emit(code, `${running.op ?? 'stridewise'}: ${detail}`);
  };
}

export const warnOfCopyOnWrite = once(
  'WARN_ND_COPY_ON_WRITE',
  (size) =>
    `copied ${size} on this thread, to write where a pending job or save reads; await that first, or give jobs a slice such as x.get(nd.slice(0, count)) and write only outside it`,
);

export const warnOfExposedInput = once(
  'WARN_ND_EXPOSED_INPUT',
  (size) =>
    `copied ${size} on this thread, since a job cannot read a buffer that your code can reach through data, asarray or frombuffer; copy() the array once and use the copy, and read it with toTypedArray() in place of data`,
);
