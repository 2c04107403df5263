// JavaScript can refill a typed array while a function is being traced. The ops run later, so they
// would all see its last contents.

import { types } from 'node:util';
import { errorIn } from '../../core/errors.js';
import type { Storage } from '../../core/storage.js';
import { bytesOf } from '../../memory/storage.js';

/** Enough to notice a refill, at a cost that does not grow with the input. */
const WATCHED_BYTES = 2 ** 14;

function headOf(storage: Storage): Uint8Array {
  return bytesOf(storage.forReading(), Math.min(storage.byteLength, WATCHED_BYTES));
}

export class ExposedInputs {
  readonly #heads = new Map<Storage, Uint8Array>();

  watch(storage: Storage): void {
    if (storage.isPrivate || storage.byteLength === 0 || !storage.isIntact()) return;
    const head = headOf(storage);
    if (!types.isSharedArrayBuffer(head.buffer)) this.#heads.set(storage, head.slice());
  }

  /** Throws if one has changed since `watch`, and forgets them all. */
  finish(op: string): void {
    for (const [storage, head] of this.#heads) {
      if (!storage.isIntact() || Buffer.compare(head, headOf(storage)) === 0) continue;
      const detail =
        'the function changed a typed array that an earlier op reads, but ops run later';
      throw errorIn(op, 'ERR_ND_TRACE', `${detail}; give each op a typed array of its own`);
    }
    this.#heads.clear();
  }
}
