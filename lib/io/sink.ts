// Where bytes are written: a file or a buffer.

import { join } from 'node:path';
import { addon } from '../core/addon.js';
import { checkByteLength, newBuffer } from '../memory/buffer.js';
import { fsCall } from './source.js';
import type { Task } from './task.js';

export interface Sink {
  /** Where the furthest write ended. */
  size: number;
  /** Appends, or overwrites from `position`. `bytes` may be reused afterwards. */
  write(bytes: Uint8Array, position?: number): Task<void>;
}

export class BufferSink implements Sink {
  size = 0;
  #buffer = Buffer.alloc(0);

  constructor(expectedSize: number) {
    this.#resize(expectedSize);
  }

  #resize(capacity: number): void {
    checkByteLength(capacity);
    const buffer = Buffer.from(newBuffer(capacity, false));
    addon.prepare(buffer.buffer, capacity, false);
    buffer.set(this.#buffer.subarray(0, this.size));
    this.#buffer = buffer;
  }

  // biome-ignore lint/correctness/useYield: memory never has to wait
  *write(bytes: Uint8Array, position: number = this.size): Task<void> {
    const end = position + bytes.length;
    if (end > this.#buffer.length) this.#resize(Math.ceil(end * 1.25));
    this.#buffer.set(bytes, position);
    this.size = Math.max(this.size, end);
  }

  finish(): Buffer<ArrayBuffer> {
    if (this.size < this.#buffer.length * 0.875) this.#resize(this.size);
    // The caller can reach the rest of the buffer too, so it must not hold stale bytes.
    return this.#buffer.fill(0, this.size).subarray(0, this.size);
  }
}

export function fileSink(fd: number): Sink {
  return {
    size: 0,
    *write(bytes, position) {
      const start = position ?? this.size;
      for (let at = 0; at < bytes.length; ) {
        at += yield* fsCall<number>('write', fd, bytes, at, bytes.length - at, start + at);
      }
      this.size = Math.max(this.size, start + bytes.length);
    },
  };
}

/** A path that no file has. */
export function temporaryIn(folder: string): string {
  const { randomUUID }: typeof import('node:crypto') = require('node:crypto');
  return join(folder, `.stridewise-${randomUUID()}.tmp`);
}
