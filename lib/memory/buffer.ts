// Makes the buffers that all arrays live in.

import { constants } from 'node:buffer';
import { fail } from '../core/errors.js';
import { requireRoom } from './limit.js';
import { noteAllocation } from './survivors.js';

export const MAX_BUFFER_BYTES = constants.MAX_LENGTH;

export function checkByteLength(byteLength: number): void {
  if (byteLength > MAX_BUFFER_BYTES) {
    const limit = `the runtime's largest buffer has ${MAX_BUFFER_BYTES}`;
    fail('ERR_ND_TOO_LARGE', `the result needs ${byteLength} bytes, and ${limit}`);
  }
}

/**
 * Buffers of at least this size are never made by `allocUnsafeSlow`, because under
 * `--zero-fill-buffers` a failure of that call ends the process. A worker may not see that flag in
 * its options, so the largest buffers always avoid the call. That costs nothing, since their fresh
 * pages are zero anyway.
 */
const LEAST_ALWAYS_ZEROED = /--zero.fill.buffers/.test(
  `${process.execArgv} ${process.env.NODE_OPTIONS}`,
)
  ? 0
  : 2 ** 28;

function uninitialisedBuffer(byteLength: number): ArrayBuffer {
  try {
    return Buffer.allocUnsafeSlow(byteLength).buffer;
  } catch {
    // Unlike the constructor, Electron's `allocUnsafeSlow` fails without collecting garbage first.
    return new ArrayBuffer(byteLength);
  }
}

export function newBuffer(byteLength: number, zeroed: boolean): ArrayBuffer {
  requireRoom(byteLength);
  noteAllocation(byteLength);
  try {
    return zeroed || byteLength >= LEAST_ALWAYS_ZEROED
      ? new ArrayBuffer(byteLength)
      : uninitialisedBuffer(byteLength);
  } catch {
    return fail('ERR_ND_MEMORY', `could not allocate ${byteLength} bytes`);
  }
}

export function newSharedBuffer(byteLength: number): SharedArrayBuffer {
  requireRoom(byteLength);
  try {
    return new SharedArrayBuffer(byteLength);
  } catch {
    return fail('ERR_ND_MEMORY', `could not allocate ${byteLength} shared bytes`);
  }
}
