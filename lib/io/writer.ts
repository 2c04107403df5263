import { resolve } from 'node:path';
import type { DType } from '../../types/dtype.js';
import type { Path } from '../../types/platform.js';
import { toDType } from '../core/dtype.js';
import { errorIn, fail, show } from '../core/errors.js';
import type { ArrayLike, Integers } from '../core/ndarray.js';
import { checkRank } from '../core/shape.js';
import type { View } from '../core/view.js';
import { readOptions, toShape } from '../ops/support/arguments.js';
import { startingAsync } from '../runtime/async-op.js';
import { op } from '../runtime/op.js';
import { borrowRows } from './appended-rows.js';
import { checkCountable, NpyAppender } from './npy-appender.js';
import { type Replacement, startReplacing } from './replace.js';
import { beginSave, endSave } from './save-order.js';
import { toPath } from './source.js';
import { asyncOp, Progress, promiseOp, type Task, USES_A_FILE } from './task.js';
import { Turns } from './turns.js';

export interface WriterOptions {
  /** The dtype of the file. */
  dtype: DType;
  /** The shape of one row, which is that of the file without its first axis. */
  rowShape: Integers;
}

/** What `createWriter` returns. `await using` closes it, unless it was aborted. */
export interface ArrayWriter extends AsyncDisposable {
  /**
   * Adds an array of shape `[n, ...rowShape]`, with the values that it has at the call. Rows that
   * are refused change nothing. If a write fails, the writer is aborted, and `close` rejects too.
   */
  append(rows: ArrayLike): Promise<void>;
  /** Waits for every append, and puts the file in place. */
  close(): Promise<void>;
  /** Discards the rows, and leaves the old file as it was. After `close`, it does nothing. */
  abort(): Promise<void>;
}

function arrayWriter(
  file: Replacement,
  appender: NpyAppender,
  takeRows: (rows: unknown) => View,
): ArrayWriter {
  const turns = new Turns();
  // Its reason is the first failure, which every later append and `close` reject with.
  const failure = new AbortController();
  const progress = new Progress(failure);
  let ending: 'closed' | 'aborted' | undefined;

  /** A failed write ends the writer, since the file would lack those rows. */
  const writeInTurn = (name: string, write: () => Task<void>): Promise<void> =>
    turns.take(name, function* () {
      try {
        progress.throwIfAborted();
        yield* write();
      } catch (error) {
        failure.abort(error);
        yield* file.discard();
        throw error;
      }
    });

  function queueRows(args: [rows: unknown]): Promise<void> {
    const rows = takeRows(...args);
    const release = (): void => rows.storage.dispose();
    // A getter among the rows may have ended the writer, so this is asked last.
    if (ending !== undefined) {
      release();
      fail('ERR_ND_DISPOSED', `the writer was ${ending}`);
    }
    const appended = writeInTurn('append', () => appender.append(rows, progress));
    // This also marks a rejection as handled: if nobody awaits it, `close` reports it.
    appended.then(release, release);
    return appended;
  }

  const close = promiseOp('close', () => {
    // A second call only repeats the outcome of the first.
    if (ending !== undefined) return writeInTurn('close', function* () {});
    ending = 'closed';
    const save = beginSave();
    return writeInTurn('close', function* () {
      yield* appender.finish();
      yield* file.putInPlace(save, progress);
      yield* file.discard();
    }).finally(() => endSave(save));
  });

  const abort = promiseOp('abort', () => {
    ending ??= 'aborted';
    if (ending === 'aborted') {
      failure.abort(errorIn('createWriter', 'ERR_ND_DISPOSED', 'the writer was aborted'));
    }
    return turns.take('abort', () => file.discard());
  });

  return Object.freeze({
    append: (...args: [rows: unknown]) =>
      startingAsync('append', USES_A_FILE, () => queueRows(args)),
    close,
    abort,
    [Symbol.asyncDispose]: () => (ending === undefined ? close() : abort()),
  });
}

/**
 * Starts a .npy file that is written a few rows at a time, and may be larger than memory. `close()`
 * puts it in place; until then, and after a failed write, the old file stays whole.
 * @example const writer = await nd.createWriter('big.npy', { dtype: 'float32', rowShape: [2] });
 * await writer.append([[1, 2], [3, 4]]);
 * await writer.append(nd.zeros([1, 2]));
 * await writer.close();
 * await nd.load('big.npy') // => [[1, 2], [3, 4], [0, 0]]
 */
export const createWriter: (path: Path, options: WriterOptions) => Promise<ArrayWriter> = asyncOp(
  'createWriter',
  function* (location, options) {
    const given = readOptions(options, ['dtype', 'rowShape']);
    const path = resolve(toPath(location));
    if (!/\.npy$/i.test(path)) {
      fail('ERR_ND_ARGUMENT', `only .npy files are written by rows, got ${show(location)}`);
    }
    if (given.dtype === undefined || given.rowShape === undefined) {
      fail('ERR_ND_ARGUMENT', "needs both options, as in { dtype: 'float32', rowShape: [384] }");
    }
    const dtype = toDType(given.dtype);
    const rowShape = toShape(given.rowShape, 'rowShape');
    checkRank(rowShape.length + 1);
    checkCountable(rowShape);
    const file = yield* startReplacing(path, 0);
    try {
      const appender = new NpyAppender(file.sink, dtype, rowShape);
      yield* appender.start();
      const takeRows = op('append', (rows: unknown) => borrowRows(rows, dtype, rowShape));
      return arrayWriter(file, appender, takeRows);
    } catch (error) {
      yield* file.discard();
      throw error;
    }
  },
);
