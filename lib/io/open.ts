import { resolve } from 'node:path';
import type { DType } from '../../types/dtype.js';
import type { Path, Signal } from '../../types/platform.js';
import { toOptionalDType } from '../core/dtype.js';
import { fail, show } from '../core/errors.js';
import type { NDArray } from '../core/ndarray.js';
import { readOptions, toInteger } from '../ops/support/arguments.js';
import { op } from '../runtime/op.js';
import { contentsAt, findArray } from './contents.js';
import { formatToRead } from './format.js';
import { WatchedFiles } from './open-files.js';
import type { FileFormat } from './options.js';
import { type Cursor, RowReader } from './row-reader.js';
import { type Bounds, toBound } from './rows.js';
import { failFormat, toPath } from './source.js';
import { type Contents, isLoadable, LACK_OF_MEMORY } from './stored.js';
import { addingToErrors, asyncOp, Progress, promiseOp } from './task.js';
import { Turns } from './turns.js';

export interface OpenOptions<D extends DType = DType> {
  /** The array to read from a .npz or .safetensors file. @default The file's only array */
  name?: string;
  /** The dtype to convert to while reading, as `astype` would. @default The file's own */
  dtype?: D;
  /** The file's format. @default From the path's extension */
  format?: FileFormat;
  /** Aborting it makes `open` and every read reject with the signal's reason. @default None */
  signal?: Signal;
}

/** What `open` returns. `await using` closes it. */
export interface ArrayFile<D extends DType = DType> extends AsyncDisposable {
  /** The shape of the whole array. */
  readonly shape: readonly number[];
  /** The dtype of the rows that it gives. */
  readonly dtype: D;
  /** The rows from `start` up to `stop`. As in a slice, either may be negative or left out. */
  read(start?: number | bigint | null, stop?: number | bigint | null): Promise<NDArray<D>>;
  /** Every row in order, `rowsEach` at a time, for `for await`. The last chunk may be shorter. */
  chunks(rowsEach: number): AsyncIterable<NDArray<D>>;
  /** Lets the reads that were started finish, and closes the file. */
  close(): Promise<void>;
}

function arrayFile(reader: RowReader): ArrayFile {
  const turns = new Turns();
  const ownCursor: Cursor = { readsAll: false };
  let isClosed = false;

  const readInTurn = (name: string, cursor: Cursor, bounds: Bounds): Promise<NDArray> => {
    const isTooLate = isClosed;
    return turns.take(name, function* () {
      if (isTooLate) failClosed();
      const reading = reader.read(cursor, bounds);
      return yield* addingToErrors(LACK_OF_MEMORY, 'read fewer rows at once', reading);
    });
  };

  async function* eachChunk(rowsEach: number): AsyncGenerator<NDArray> {
    const cursor: Cursor = { readsAll: true };
    try {
      for (let start = 0; start < reader.shape[0]; start += rowsEach) {
        yield await readInTurn('chunks', cursor, [start, start + rowsEach]);
      }
    } finally {
      cursor.elements?.close();
    }
  }

  const close = promiseOp('close', () => {
    isClosed = true;
    return turns.take('close', () => {
      ownCursor.elements?.close();
      return reader.close();
    });
  });

  return Object.freeze({
    shape: Object.freeze([...reader.shape]),
    dtype: reader.dtype.name,
    read: promiseOp('read', (start?: unknown, stop?: unknown) =>
      readInTurn('read', ownCursor, [toBound(start, 'start'), toBound(stop, 'stop')]),
    ),
    chunks: op('chunks', (given: unknown) => {
      const rowsEach = toInteger(given, 'rowsEach');
      if (rowsEach < 1) fail('ERR_ND_VALUE', `rowsEach must be at least 1, got ${rowsEach}`);
      if (isClosed) failClosed();
      return { [Symbol.asyncIterator]: () => eachChunk(rowsEach) };
    }),
    close,
    [Symbol.asyncDispose]: close,
  });
}

function failClosed(): never {
  return fail('ERR_ND_DISPOSED', 'the file was closed');
}

function toName(name: unknown, format: FileFormat): string | undefined {
  if (name === undefined) return undefined;
  if (typeof name !== 'string') fail('ERR_ND_ARGUMENT', `name must be a string, got ${show(name)}`);
  if (format === 'npy' && name !== '') {
    fail('ERR_ND_ARGUMENT', 'a .npy file holds one array, so it takes no name');
  }
  return name;
}

function onlyName({ arrays }: Contents): string {
  const names = [...arrays.keys()];
  if (names.length === 1) return names[0];
  return fail('ERR_ND_ARGUMENT', `set name to choose an array; the file has ${show(names)}`);
}

/**
 * Opens one array of a .npy, .npz or .safetensors file, or of a sharded checkpoint, to read it a
 * few rows at a time. The file may be larger than memory. Close it when you are done.
 * @example await nd.save('x.npy', [[1, 2], [3, 4], [5, 6]]);
 * const file = await nd.open('x.npy');
 * file.shape // => [3, 2]
 * await file.read(1, 2) // => [[3, 4]]
 * let total = 0;
 * for await (const rows of file.chunks(2)) total += rows.sum().item();
 * total // => 21
 * await file.close();
 */
export const open = asyncOp('open', function* (location: unknown, options?: OpenOptions) {
  const given = readOptions(options, ['name', 'dtype', 'format', 'signal']);
  const path = resolve(toPath(location));
  const format = formatToRead(path, given.format);
  const wantedName = toName(given.name, format);
  const dtype = toOptionalDType(given.dtype);
  const progress = new Progress(given);
  const files = new WatchedFiles();
  try {
    const contents = yield* contentsAt(path, format, files, progress);
    const name = wantedName ?? onlyName(contents);
    const stored = findArray(contents, name);
    const header = yield* stored.describe();
    const label = format === 'npy' ? 'the file' : show(name);
    if (!isLoadable(header)) failFormat(`${label} ${header.dtype}`);
    if (header.shape.length === 0) {
      fail('ERR_ND_SHAPE', `${label} holds a scalar, which has no rows; use load`);
    }
    yield* files.checkUnchanged();
    progress.throwIfAborted();
    return arrayFile(new RowReader(files, stored, header, dtype ?? header.dtype, progress));
  } catch (error) {
    yield* files.close();
    throw error;
  }
}) as <D extends DType = DType>(
  path: Path,
  options?: OpenOptions<D>,
) => Promise<ArrayFile<NoInfer<D>>>;
