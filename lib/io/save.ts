import { resolve } from 'node:path';
import type { Path } from '../../types/platform.js';
import { fail, show } from '../core/errors.js';
import type { ArrayLike } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { isPlainObject, snapshot } from '../memory/scope.js';
import { readOptions, toBoolean } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { formatOf, toFormat } from './format.js';
import { writeNpy } from './npy.js';
import { writeNpz } from './npz.js';
import type { FileFormat, ProgressOptions } from './options.js';
import { borrow } from './pieces.js';
import { replaceFile } from './replace.js';
import { isMetadata, writeSafetensors } from './safetensors.js';
import { BufferSink, type Sink } from './sink.js';
import { toPath } from './source.js';
import { byteLengthOf } from './stored.js';
import { asyncOp, blockingOp, Progress, type Task } from './task.js';

export interface EncodeOptions {
  /** Text for the header of a .safetensors file. @default None */
  metadata?: Readonly<Record<string, string>>;
  /** Whether to deflate a .npz file. @default false */
  compress?: boolean;
}

export interface SaveOptions extends EncodeOptions {
  /** The file's format. @default From the path's extension */
  format?: FileFormat;
}

type Saved = ArrayLike | Readonly<Record<string, ArrayLike>>;

interface Plan {
  readonly arrays: Map<string, View>;
  readonly byteLength: number;
  write(sink: Sink, progress: Progress): Task<void>;
}

function checkText(text: string): void {
  if (/\p{Surrogate}/u.test(text)) fail('ERR_ND_VALUE', `${show(text)} is not valid Unicode`);
}

function toArrays(value: unknown, format: FileFormat): Map<string, View> {
  if (format === 'npy') return new Map([['', toView(value)]]);
  if (!isPlainObject(value)) {
    fail(
      'ERR_ND_ARGUMENT',
      `a .${format} file holds named arrays, as in { x }; got ${show(value)}`,
    );
  }
  const entries = Object.entries(snapshot(value));
  for (const [name] of entries) checkText(name);
  return new Map(entries.map(([name, array]) => [name, toView(array)]));
}

function toMetadata(given: unknown, format: FileFormat): Record<string, string> | undefined {
  if (given === undefined) return undefined;
  if (format !== 'safetensors') fail('ERR_ND_ARGUMENT', 'only .safetensors files hold metadata');
  const metadata = isPlainObject(given) ? snapshot(given) : given;
  if (!isMetadata(metadata))
    fail('ERR_ND_ARGUMENT', `metadata must be an object of strings, got ${show(given)}`);
  for (const text of Object.entries(metadata).flat()) checkText(text);
  return metadata;
}

function planFile(value: unknown, format: FileFormat, options: EncodeOptions): Plan {
  const compress = toBoolean(options.compress, 'compress', false);
  if (compress && format !== 'npz') fail('ERR_ND_ARGUMENT', 'only .npz files are compressed');
  const metadata = toMetadata(options.metadata, format);
  const arrays = toArrays(value, format);
  let byteLength = 0;
  for (const view of arrays.values()) {
    view.storage.check();
    byteLength += byteLengthOf(view.shape, view.dtype);
  }
  const write = (sink: Sink, progress: Progress): Task<void> => {
    progress.total = byteLength;
    if (format === 'npz') return writeNpz(arrays, sink, compress, progress);
    if (format === 'safetensors') return writeSafetensors(arrays, sink, metadata, progress);
    return writeNpy(arrays.get('') as View, (bytes) => sink.write(bytes), progress);
  };
  return { arrays, byteLength, write };
}

/**
 * Writes one array as .npy, or a record of arrays as .npz or .safetensors. It saves the values as
 * they are at the call, and a failure leaves the old file whole. Of several saves to one file, the
 * data of the latest call stays.
 * @example await nd.save('data.npz', { x: nd.arange(3), y: [true] }, { compress: true });
 * await nd.load('data.npz') // => { x: [0, 1, 2], y: [true] }
 */
export const save: (
  path: Path,
  value: Saved,
  options?: SaveOptions & ProgressOptions,
) => Promise<void> = asyncOp('save', function* (location, value, options) {
  const given = readOptions(options, ['format', 'metadata', 'compress', 'signal', 'onProgress']);
  const path = resolve(toPath(location));
  const progress = new Progress(given);
  const { arrays, write } = planFile(value, formatOf(path, given.format), given);
  const borrowed: View[] = [];
  try {
    for (const [name, view] of arrays) {
      const held = borrow(view);
      borrowed.push(held);
      arrays.set(name, held);
    }
    yield* replaceFile(path, progress, (sink) => write(sink, progress));
  } finally {
    for (const view of borrowed) view.storage.dispose();
  }
});

/**
 * The blocking form of `save`.
 * @example nd.saveSync('x.npy', nd.eye(2));
 * nd.loadSync('x.npy') // => [[1, 0], [0, 1]]
 */
export const saveSync: (path: Path, value: Saved, options?: SaveOptions) => void = blockingOp(
  'saveSync',
  (location, value, options) => {
    const given = readOptions(options, ['format', 'metadata', 'compress']);
    const path = toPath(location);
    const { write } = planFile(value, formatOf(path, given.format), given);
    const progress = new Progress();
    return replaceFile(path, progress, (sink) => write(sink, progress));
  },
);

/** Enough for the headers of an array of ordinary rank and name. */
const HEADER_ALLOWANCE = 1024;

/**
 * The bytes that `save` would write, as a Buffer.
 * @example nd.encode(nd.zeros(2), 'npy').length // => 144
 */
export const encode: (
  value: Saved,
  format: FileFormat,
  options?: EncodeOptions,
) => Uint8Array<ArrayBuffer> = blockingOp('encode', function* (value, format, options) {
  const given = readOptions(options, ['metadata', 'compress']);
  const { arrays, byteLength, write } = planFile(value, toFormat(format), given);
  const sink = new BufferSink(byteLength + arrays.size * HEADER_ALLOWANCE);
  yield* write(sink, new Progress());
  return sink.finish();
});
