// The list of a zip's entries, which yauzl parses.

import type { Entry, RandomAccessReader, ZipFile } from 'yauzl';
import { show } from '../core/errors.js';
import { failFormat, type Source } from './source.js';
import type { Progress, Task } from './task.js';

/** These keep the list within the JavaScript heap. */
export const MAX_ZIP_ENTRIES = 2 ** 17;
export const MAX_ZIP_NAME_BYTES = 2 ** 24;
/** The most that deflate can compress: two bits can stand for 258 bytes. */
const MAX_DEFLATE_RATIO = 1032;
export const STORED = 0;
export const DEFLATED = 8;

export interface ZipEntry {
  readonly name: string;
  readonly isDeflated: boolean;
  readonly headerStart: number;
  readonly dataStart: number;
  readonly storedSize: number;
  readonly size: number;
  readonly crc: number;
}

type Settle<T> = (error: Error | null, value?: T) => void;

/**
 * Lets a task call yauzl. yauzl has no blocking form, but it does no waiting of its own: it asks
 * `reader` for bytes, and goes on as soon as it has them. So `reader` only notes each request, and
 * `call` fulfils it as a step of the task. The same code then serves `loadSync` and `load`.
 */
function connect(yauzl: typeof import('yauzl'), source: Source) {
  let pending: { target: Buffer; position: number; done: Settle<number> } | undefined;
  const reader = new (yauzl.RandomAccessReader as unknown as new () => RandomAccessReader)();
  reader.read = (buffer, at, length, position, done) => {
    pending = { target: buffer.subarray(at, at + length), position, done };
  };

  function* call<T>(start: (settle: Settle<T>) => void): Task<T> {
    const outcomes: [Error | null, T?][] = [];
    start((...outcome) => outcomes.push(outcome));
    while (pending !== undefined) {
      const { target, position, done } = pending;
      pending = undefined;
      yield* source.readInto(target, position);
      done(null, target.length);
    }
    // yauzl has answered by now, unless it put off a read of no bytes. It makes such a read only
    // for an entry with no name.
    const [error, value] = outcomes[0] ?? [new Error('an entry has no name')];
    return error ? failFormat(`the file is not a valid zip: ${error.message}`) : (value as T);
  }
  return { reader, call };
}

function checkEntry(entry: Entry, name: string): void {
  const { compressionMethod: method, compressedSize, uncompressedSize } = entry;
  if (entry.isEncrypted()) failFormat(`entry ${show(name)} is encrypted`);
  if (method !== STORED && method !== DEFLATED) {
    failFormat(`entry ${show(name)} uses zip method ${method}; only stored and deflated are read`);
  }
  if (uncompressedSize > compressedSize * MAX_DEFLATE_RATIO) {
    failFormat(
      `entry ${show(name)} claims ${uncompressedSize} bytes, more than ${compressedSize} can hold`,
    );
  }
}

/** Entries that share bytes would let a small file claim any amount of memory. */
function checkDisjoint(entries: readonly ZipEntry[]): void {
  let end = 0;
  for (const entry of entries.toSorted((a, b) => a.headerStart - b.headerStart)) {
    if (entry.headerStart < end) failFormat(`entry ${show(entry.name)} overlaps another`);
    end = entry.dataStart + entry.storedSize;
  }
}

export function* readZipDirectory(source: Source, progress: Progress): Task<ZipEntry[]> {
  if (source.size === 0) failFormat('the file is not a valid zip: it is empty');
  const yauzl: typeof import('yauzl') = require('yauzl');
  const { reader, call } = connect(yauzl, source);
  // Names are never used as paths, so yauzl must not refuse or rewrite them as such.
  const options = { lazyEntries: true, autoClose: false, decodeStrings: false };
  const zip = yield* call<ZipFile>((settle) =>
    yauzl.fromRandomAccessReader(reader, source.size, options, settle),
  );
  if (zip.entryCount > MAX_ZIP_ENTRIES) {
    failFormat(`the file claims ${zip.entryCount} entries; the limit is ${MAX_ZIP_ENTRIES}`);
  }
  let settleEntry: Settle<Entry>;
  zip.on('entry', (entry) => settleEntry(null, entry)).on('error', (error) => settleEntry(error));

  const entries: ZipEntry[] = [];
  let nameBytes = 0;
  while (entries.length < zip.entryCount) {
    progress.throwIfAborted();
    const entry = yield* call<Entry>((settle) => {
      settleEntry = settle;
      zip.readEntry();
    });
    const name = yauzl.getFileNameLowLevel(
      entry.generalPurposeBitFlag,
      entry.fileNameRaw,
      entry.extraFields,
      true,
    );
    nameBytes += Buffer.byteLength(name);
    if (nameBytes > MAX_ZIP_NAME_BYTES) failFormat(`the names exceed ${MAX_ZIP_NAME_BYTES} bytes`);
    checkEntry(entry, name);
    const { fileDataStart } = yield* call<{ fileDataStart: number }>((settle) =>
      zip.readLocalFileHeader(entry, { minimal: true }, settle),
    );
    entries.push({
      name,
      isDeflated: entry.compressionMethod === DEFLATED,
      headerStart: entry.relativeOffsetOfLocalHeader,
      dataStart: fileDataStart,
      storedSize: entry.compressedSize,
      size: entry.uncompressedSize,
      crc: entry.crc32,
    });
  }
  checkDisjoint(entries);
  return entries;
}
