import { inspect, types } from 'node:util';
import type { DType } from '../../types/dtype.js';
import type { Path } from '../../types/platform.js';
import { type DTypeInfo, toOptionalDType } from '../core/dtype.js';
import { fail, show } from '../core/errors.js';
import type { NDArray } from '../core/ndarray.js';
import { sizeOf } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toStrings } from '../ops/support/arguments.js';
import { contentsAt, contentsOf, findArray } from './contents.js';
import { fill } from './fill.js';
import { formatToRead, toFormat } from './format.js';
import { OpenFiles } from './open-files.js';
import type { FileFormat, ProgressOptions } from './options.js';
import { type Bounds, type Rows, rowsWithin, toBounds } from './rows.js';
import { bufferSource, failFormat, toPath } from './source.js';
import {
  type Contents,
  isLoadable,
  LACK_OF_MEMORY,
  type LoadableHeader,
  type StoredArray,
  storedItemSize,
  unscopedView,
} from './stored.js';
import { addingToErrors, asyncOp, blockingOp, Progress, type Task } from './task.js';

export interface LoadOptions<
  F extends FileFormat = FileFormat,
  N extends string = string,
  D extends DType = DType,
> {
  /** The file's format. @default From the path's extension */
  format?: F;
  /** The arrays to read from a .npz or .safetensors file. @default All of them */
  names?: readonly N[];
  /**
   * `[start, stop]` on the first axis of each array. As in a slice, a negative bound counts from
   * the end, and `null` is an open end. @default All of them
   */
  rows?: readonly [start: number | bigint | null, stop: number | bigint | null];
  /** The dtype to convert each array to while reading, as `astype` would. @default The file's own */
  dtype?: D;
}

type FormatOfPath<P> = P extends `${string}.${infer Rest}`
  ? Rest extends FileFormat
    ? Rest
    : Rest extends `safetensors.index.${string}json`
      ? 'safetensors'
      : FormatOfPath<Rest>
  : FileFormat;

/** One array for .npy, and a record otherwise. Where neither path nor options tell, either. */
export type Loaded<
  F extends FileFormat,
  N extends string = string,
  D extends DType = DType,
> = F extends 'npy' ? (string extends N ? NDArray<D> : never) : Record<N, NDArray<D>>;

/** The checked options. */
interface Request {
  readonly format: FileFormat;
  readonly names: Set<string> | undefined;
  readonly bounds?: Bounds | undefined;
  readonly dtype?: DTypeInfo | undefined;
}

interface Chosen {
  readonly name: string;
  readonly stored: StoredArray;
  readonly header: LoadableHeader;
  readonly rows: Rows;
}

function toNames(names: unknown, format: FileFormat): Set<string> | undefined {
  if (names === undefined) return undefined;
  if (format === 'npy')
    fail('ERR_ND_ARGUMENT', 'a .npy file holds one array, so it takes no names');
  return new Set(toStrings(names, 'names'));
}

const MAX_ADVISED_NAMES = 32;

/** Says which `names` would load, in a form that can be pasted. */
function* adviseNames(arrays: Contents['arrays'], progress: Progress): Task<string> {
  const names: string[] = [];
  for (const [name, stored] of arrays) {
    progress.throwIfAborted();
    if (!isLoadable(yield* stored.describe())) continue;
    if (names.length === MAX_ADVISED_NAMES) {
      return `load others with names: [${names.join(', ')}], and more that inspectFile lists`;
    }
    names.push(inspect(name));
  }
  if (names.length === 0) return 'the file has no array that can be loaded';
  return `load the others with names: [${names.join(', ')}]`;
}

/** Checks every header, before any array is allocated. */
function* chooseArrays(contents: Contents, request: Request, progress: Progress): Task<Chosen[]> {
  const { format, names, bounds } = request;
  const chosen: Chosen[] = [];
  for (const name of names ?? contents.arrays.keys()) {
    progress.throwIfAborted();
    const stored = findArray(contents, name);
    const header = yield* stored.describe();
    if (!isLoadable(header)) {
      if (format === 'npy') failFormat(`the file ${header.dtype}`);
      failFormat(`${show(name)} ${header.dtype}; ${yield* adviseNames(contents.arrays, progress)}`);
    }
    if (bounds !== undefined && header.shape.length === 0) {
      if (format === 'npy') fail('ERR_ND_SHAPE', 'the file holds a scalar, which has no rows');
      fail('ERR_ND_SHAPE', `${show(name)} holds a scalar, which has no rows; set names to skip it`);
    }
    const rows = bounds ? rowsWithin(header.shape, bounds) : { start: 0, shape: header.shape };
    progress.total += sizeOf(rows.shape) * storedItemSize(header);
    chosen.push({ name, stored, header, rows });
  }
  return chosen;
}

/** `files` are those that hold the contents, if any do. */
function* readArrays(
  contents: Contents,
  request: Request,
  progress: Progress,
  files?: OpenFiles,
): Task<Map<string, View>> {
  const chosen = yield* chooseArrays(contents, request, progress);
  const views = new Map<string, View>();
  try {
    for (const { name, stored, header, rows } of chosen) {
      // A whole array keeps the file's order, and so needs no copy.
      const order = request.bounds === undefined ? header.order : 'C';
      const view = unscopedView(rows.shape, request.dtype ?? header.dtype, order);
      views.set(name, view);
      const elements = yield* stored.open();
      try {
        yield* fill(view, rows.start, header, elements, progress);
      } finally {
        elements.close();
      }
    }
    if (files !== undefined) yield* files.checkUnchanged();
    progress.throwIfAborted();
    return views;
  } catch (error) {
    for (const view of views.values()) view.storage.dispose();
    throw error;
  }
}

/** Comes after the last step, since a handle made earlier would end with that step's scope. */
function handOver(views: Map<string, View>, format: FileFormat): unknown {
  const entries = Array.from(views, ([name, view]) => {
    const array = wrap(view);
    view.storage.dispose();
    return [name, array] as const;
  });
  return format === 'npy' ? entries[0][1] : Object.fromEntries(entries);
}

const READ_LESS = 'read a part with { rows: [start, stop] }, or all of it in chunks with open()';

function* loadFile(location: unknown, options: LoadOptions & ProgressOptions): Task<unknown> {
  const path = toPath(location);
  const format = formatToRead(path, options.format);
  const request = {
    format,
    names: toNames(options.names, format),
    bounds: toBounds(options.rows),
    dtype: toOptionalDType(options.dtype),
  };
  const progress = new Progress(options);
  const files = new OpenFiles();
  let views: Map<string, View>;
  try {
    const contents = yield* contentsAt(path, format, files, progress);
    const reading = readArrays(contents, request, progress, files);
    views = yield* addingToErrors(LACK_OF_MEMORY, READ_LESS, reading);
  } finally {
    yield* files.close();
  }
  return handOver(views, format);
}

const LOAD_OPTIONS = ['format', 'names', 'rows', 'dtype'] as const;

/**
 * Reads a .npy file as one array, or a .npz or .safetensors file as a record of arrays. The path of
 * a `.safetensors.index.json` file gives the arrays of all its shards.
 * @example await nd.save('model.safetensors', { weight: [[1, 2]], bias: [3] });
 * await nd.load('model.safetensors', { names: ['bias'] }) // => { bias: [3] }
 * await nd.save('x.npy', [[1, 2], [3, 4], [5, 6]]);
 * await nd.load('x.npy', { rows: [1, 3], dtype: 'float32' }) // => [[3, 4], [5, 6]]
 */
export const load = asyncOp('load', (path: unknown, options?: LoadOptions & ProgressOptions) =>
  loadFile(path, readOptions(options, [...LOAD_OPTIONS, 'signal', 'onProgress'])),
) as <
  P extends Path,
  F extends FileFormat = FormatOfPath<P>,
  N extends string = string,
  D extends DType = DType,
>(
  path: P,
  options?: LoadOptions<F, N, D> & ProgressOptions,
) => Promise<Loaded<NoInfer<F>, NoInfer<N>, NoInfer<D>>>;

/**
 * The blocking form of `load`.
 * @example nd.saveSync('x.npy', [1, 2]);
 * nd.loadSync('x.npy') // => [1, 2]
 */
export const loadSync = blockingOp('loadSync', (path: unknown, options?: LoadOptions) =>
  loadFile(path, readOptions(options, LOAD_OPTIONS)),
) as <
  P extends Path,
  F extends FileFormat = FormatOfPath<P>,
  N extends string = string,
  D extends DType = DType,
>(
  path: P,
  options?: LoadOptions<F, N, D>,
) => Loaded<NoInfer<F>, NoInfer<N>, NoInfer<D>>;

function toBytes(bytes: unknown): Uint8Array {
  const isView = ArrayBuffer.isView(bytes);
  if (!isView && !types.isAnyArrayBuffer(bytes)) {
    fail('ERR_ND_ARGUMENT', `expected a buffer or a view of one, got ${show(bytes)}`);
  }
  try {
    return isView
      ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
      : new Uint8Array(bytes);
  } catch {
    return fail('ERR_ND_DETACHED', 'the buffer was detached or shrunk');
  }
}

/**
 * Like `loadSync`, for a file's bytes. The arrays are copies.
 * @example nd.decode(nd.encode({ a: [1, 2] }, 'npz'), 'npz') // => { a: [1, 2] }
 */
export const decode = blockingOp(
  'decode',
  function* (bytes: unknown, kind: unknown, options?: Pick<LoadOptions, 'names'>) {
    const format = toFormat(kind);
    const names = toNames(readOptions(options, ['names']).names, format);
    const progress = new Progress();
    const contents = yield* contentsOf(bufferSource(toBytes(bytes)), format, progress);
    return handOver(yield* readArrays(contents, { format, names }, progress), format);
  },
) as <F extends FileFormat, N extends string = string>(
  bytes: ArrayBufferLike | ArrayBufferView,
  format: F,
  options?: Pick<LoadOptions<F, N>, 'names'>,
) => Loaded<F, NoInfer<N>>;
