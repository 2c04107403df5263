import { inspect, types } from 'node:util';
import type { Path } from '../../types/platform.js';
import { fail, show } from '../core/errors.js';
import type { NDArray } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toStrings } from '../ops/support/arguments.js';
import { formatOf, toFormat } from './format.js';
import { openNpy } from './npy.js';
import { openNpz } from './npz.js';
import type { ArrayInfo, FileFormat, FileInfo, ProgressOptions } from './options.js';
import { openSafetensors } from './safetensors.js';
import { bufferSource, failFormat, type Source, toPath, withFile } from './source.js';
import { byteLengthOf, type Contents, fill, unscopedView } from './stored.js';
import { asyncOp, blockingOp, Progress, type Task } from './task.js';

export interface LoadOptions<F extends FileFormat = FileFormat, N extends string = string> {
  /** The file's format. @default From the path's extension */
  format?: F;
  /** The arrays to read from a .npz or .safetensors file. @default All of them */
  names?: readonly N[];
}

type FormatOfPath<P> = P extends `${string}.${infer Rest}`
  ? Rest extends FileFormat
    ? Rest
    : FormatOfPath<Rest>
  : FileFormat;

/** One array for .npy, and a record otherwise. Where neither path nor options tell, either. */
export type Loaded<F extends FileFormat, N extends string = string> = F extends 'npy'
  ? string extends N
    ? NDArray
    : never
  : Record<N, NDArray>;

const OPENERS: Record<FileFormat, (source: Source, progress: Progress) => Task<Contents>> = {
  npy: openNpy,
  npz: openNpz,
  safetensors: openSafetensors,
};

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
    if (typeof (yield* stored.describe()).dtype === 'string') continue;
    if (names.length === MAX_ADVISED_NAMES) {
      return `load others with names: [${names.join(', ')}], and more that inspectFile lists`;
    }
    names.push(inspect(name));
  }
  if (names.length === 0) return 'the file has no array that can be loaded';
  return `load the others with names: [${names.join(', ')}]`;
}

function* readArrays(
  source: Source,
  format: FileFormat,
  names: Set<string> | undefined,
  progress: Progress,
): Task<Map<string, View>> {
  const { arrays } = yield* OPENERS[format](source, progress);
  // Every header is checked before any array is allocated.
  const chosen = [];
  for (const name of names ?? arrays.keys()) {
    progress.throwIfAborted();
    const stored =
      arrays.get(name) ??
      fail(
        'ERR_ND_VALUE',
        `no array is named ${show(name)}; the file has ${show([...arrays.keys()])}`,
      );
    const header = yield* stored.describe();
    const { dtype } = header;
    if (typeof dtype === 'string') {
      if (format === 'npy') failFormat(`the file ${dtype}`);
      failFormat(`${show(name)} ${dtype}; ${yield* adviseNames(arrays, progress)}`);
    }
    progress.total += byteLengthOf(header.shape, dtype);
    chosen.push({ name, stored, header, dtype });
  }
  const views = new Map<string, View>();
  try {
    for (const { name, stored, header, dtype } of chosen) {
      const view = unscopedView(header.shape, dtype, header.order);
      views.set(name, view);
      yield* stored.open((read) => fill(view, header, read, progress));
    }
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

function* loadFile(location: unknown, options: LoadOptions & ProgressOptions): Task<unknown> {
  const path = toPath(location);
  const format = formatOf(path, options.format);
  const names = toNames(options.names, format);
  const progress = new Progress(options);
  return handOver(
    yield* withFile(path, (source) => readArrays(source, format, names, progress)),
    format,
  );
}

/**
 * Reads a .npy file as one array, or a .npz or .safetensors file as a record of arrays.
 * @example await nd.save('model.safetensors', { weight: [[1, 2]], bias: [3] });
 * await nd.load('model.safetensors', { names: ['bias'] }) // => { bias: [3] }
 */
export const load = asyncOp('load', (path: unknown, options?: LoadOptions & ProgressOptions) =>
  loadFile(path, readOptions(options, ['format', 'names', 'signal', 'onProgress'])),
) as <P extends Path, F extends FileFormat = FormatOfPath<P>, N extends string = string>(
  path: P,
  options?: LoadOptions<F, N> & ProgressOptions,
) => Promise<Loaded<NoInfer<F>, NoInfer<N>>>;

/**
 * The blocking form of `load`.
 * @example nd.saveSync('x.npy', [1, 2]);
 * nd.loadSync('x.npy') // => [1, 2]
 */
export const loadSync = blockingOp('loadSync', (path: unknown, options?: LoadOptions) =>
  loadFile(path, readOptions(options, ['format', 'names'])),
) as <P extends Path, F extends FileFormat = FormatOfPath<P>, N extends string = string>(
  path: P,
  options?: LoadOptions<F, N>,
) => Loaded<NoInfer<F>, NoInfer<N>>;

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
    return handOver(
      yield* readArrays(bufferSource(toBytes(bytes)), format, names, new Progress()),
      format,
    );
  },
) as <F extends FileFormat, N extends string = string>(
  bytes: ArrayBufferLike | ArrayBufferView,
  format: F,
  options?: Pick<LoadOptions<F, N>, 'names'>,
) => Loaded<F, NoInfer<N>>;

/**
 * The shapes, dtypes and metadata in a file, read from its headers alone.
 * @example await nd.save('model.safetensors', { w: nd.ones([2, 3]) }, { metadata: { epoch: '7' } });
 * const { arrays, metadata } = await nd.inspectFile('model.safetensors');
 * arrays.w.shape // => [2, 3]
 * metadata.epoch // => '7'
 */
export const inspectFile: (
  path: Path,
  options?: Pick<LoadOptions & ProgressOptions, 'format' | 'signal'>,
) => Promise<FileInfo> = asyncOp('inspectFile', (location, options) => {
  const given = readOptions(options, ['format', 'signal']);
  const path = toPath(location);
  const format = formatOf(path, given.format);
  const progress = new Progress(given);
  return withFile(path, function* (source) {
    const { arrays, metadata } = yield* OPENERS[format](source, progress);
    const infos: [string, ArrayInfo][] = [];
    for (const [name, stored] of arrays) {
      const { shape, dtype, storedAs } = yield* stored.describe();
      infos.push([
        name,
        { shape, dtype: typeof dtype === 'string' ? undefined : dtype.name, storedAs },
      ]);
      progress.throwIfAborted();
    }
    return { format, arrays: Object.fromEntries(infos), metadata };
  });
});
