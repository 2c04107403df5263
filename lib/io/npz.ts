// NumPy's .npz format: a zip of .npy files.

import { fail, show } from '../core/errors.js';
import type { View } from '../core/view.js';
import { NOT_NPY, readNpyHeader, writeNpy } from './npy.js';
import type { Sink } from './sink.js';
import { failFormat, type Source } from './source.js';
import { type Contents, elementsAt, type Header, type StoredArray } from './stored.js';
import type { Progress, Task } from './task.js';
import {
  MAX_ZIP_ENTRIES,
  MAX_ZIP_NAME_BYTES,
  readZipDirectory,
  type ZipEntry,
} from './zip-directory.js';
import { EntrySource } from './zip-entry.js';
import { ZipWriter } from './zip-writer.js';

const SUFFIX = '.npy';
const MAX_NAME_BYTES = 0xffff;
const MACOS_ATTRIBUTES = /^__MACOSX\/(.*\/)?\._/;

function memberArray(file: Source, entry: ZipEntry, name: string, progress: Progress): StoredArray {
  const readHeader = function* (source: Source): Task<{ header: Header; start: number }> {
    // Programs put other files beside the arrays, such as a meta.json.
    const header = { shape: [entry.size], storedAs: 'bytes', dtype: NOT_NPY };
    return (yield* readNpyHeader(source, `array ${show(name)}`)) ?? { header, start: 0 };
  };
  let described: Header;
  return {
    isDeflated: entry.isDeflated,
    *describe() {
      const source = new EntrySource(file, entry, progress);
      try {
        described = (yield* readHeader(source)).header;
        return described;
      } finally {
        source.close();
      }
    },
    *open() {
      const source = new EntrySource(file, entry, progress);
      try {
        const { header, start } = yield* readHeader(source);
        if (JSON.stringify(header) !== JSON.stringify(described))
          failFormat('the file changed while it was read');
        const { readInto } = elementsAt(source, start);
        return { readInto, verify: () => source.verify(), close: () => source.close() };
      } catch (error) {
        source.close();
        throw error;
      }
    },
  };
}

export function* openNpz(source: Source, progress: Progress): Task<Contents> {
  const arrays = new Map<string, StoredArray>();
  for (const entry of yield* readZipDirectory(source, progress)) {
    // Archivers add folders, and macOS a copy of each file's attributes.
    if (entry.name.endsWith('/') || MACOS_ATTRIBUTES.test(entry.name)) continue;
    const name = entry.name.endsWith(SUFFIX) ? entry.name.slice(0, -SUFFIX.length) : entry.name;
    if (arrays.has(name)) failFormat(`the file has two arrays named ${show(name)}`);
    arrays.set(name, memberArray(source, entry, name, progress));
  }
  return { arrays, metadata: {} };
}

function checkNames(names: readonly string[]): void {
  let total = 0;
  for (const name of names) {
    const length = Buffer.byteLength(name + SUFFIX);
    total += length;
    // Python cuts a name at its first NUL.
    if (length > MAX_NAME_BYTES || name.includes('\0') || MACOS_ATTRIBUTES.test(name)) {
      fail('ERR_ND_VALUE', `a .npz file cannot hold the name ${show(name)}`);
    }
  }
  if (names.length > MAX_ZIP_ENTRIES || total > MAX_ZIP_NAME_BYTES) {
    fail(
      'ERR_ND_TOO_LARGE',
      `the limit is ${MAX_ZIP_ENTRIES} arrays, with ${MAX_ZIP_NAME_BYTES} bytes of names`,
    );
  }
}

export function* writeNpz(
  arrays: Map<string, View>,
  sink: Sink,
  compress: boolean,
  progress: Progress,
): Task<void> {
  checkNames([...arrays.keys()]);
  const zip = new ZipWriter(sink, compress);
  for (const [name, view] of arrays) {
    yield* zip.add(name + SUFFIX, (write) => writeNpy(view, write, progress));
  }
  yield* zip.finish();
}
