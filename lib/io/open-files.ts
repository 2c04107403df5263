// The files behind one load, or one result of `open`, and the check that they have not changed.

import type { BigIntStats } from 'node:fs';
import { failFormat, fsCall, type OpenedFile, openFile, type Source } from './source.js';
import { type Task, waitFor } from './task.js';

export class OpenFiles {
  protected readonly files: OpenedFile[] = [];

  *open(path: string): Task<Source> {
    const file = yield* openFile(path);
    this.files.push(file);
    return file.source;
  }

  /**
   * Throws if a file was written to since it was opened. Call it after reading, to vouch for what
   * was read. A file that was replaced, as by `save`, passes: what is open still has the old bytes.
   */
  *checkUnchanged(): Task<void> {
    for (const { fd, path, stats } of this.files) {
      const now = yield* fsCall<BigIntStats>('fstat', fd, { bigint: true });
      if (now.size !== stats.size || now.mtimeNs !== stats.mtimeNs) {
        failFormat(`'${path}' was changed while it was open`);
      }
    }
  }

  *close(): Task<void> {
    for (const { fd } of this.files.splice(0)) yield* fsCall('close', fd);
  }
}

/** The clock that stamps files moves in ticks, of up to 10 ms on Linux and 16 ms on Windows. */
const CLOCK_TICK_MS = 20;

/** Files that stay open between the user's calls, so that their paths must keep leading to them. */
export class WatchedFiles extends OpenFiles {
  override *open(path: string): Task<Source> {
    const source = yield* super.open(path);
    // A write in the same tick as the last would leave the same stamp, so that tick must end first.
    const age = Date.now() - Number((this.files.at(-1) as OpenedFile).stats.ctimeMs);
    if (Math.abs(age) < CLOCK_TICK_MS) {
      const timers: typeof import('node:timers/promises') = require('node:timers/promises');
      yield* waitFor(timers.setTimeout(CLOCK_TICK_MS - age));
    }
    return source;
  }

  override *checkUnchanged(): Task<void> {
    for (const { path, stats } of this.files) {
      let now: BigIntStats | undefined;
      try {
        now = yield* fsCall<BigIntStats>('stat', path, { bigint: true });
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      }
      if (now?.ino !== stats.ino || now.dev !== stats.dev) {
        failFormat(`'${path}' was replaced or removed while it was open`);
      }
      // A program can set mtime back after it writes, but not ctime.
      if (
        now.size !== stats.size ||
        now.mtimeNs !== stats.mtimeNs ||
        now.ctimeNs !== stats.ctimeNs
      ) {
        failFormat(`'${path}' was changed while it was open`);
      }
    }
  }
}
