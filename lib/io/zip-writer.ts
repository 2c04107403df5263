// Writes a zip64 archive, as section 4.3 of PKWARE's APPNOTE specifies. No library is used, because
// those that can write zip64 piece by piece have no blocking form.

import { promisify } from 'node:util';
import type { Sink } from './sink.js';
import { step, type Task } from './task.js';
import { DEFLATED, STORED } from './zip-directory.js';

const ZIP64_VERSION = 45;
const UTF8_NAMES = 0x800;
/** 1 January 1980, so that equal arrays give equal files. */
const FIXED_DATE = 0x21;
const SEE_ZIP64 = 0xffffffff;
/** An empty block, marked as the last. */
const DEFLATE_END = Uint8Array.of(3, 0);

type Field = readonly [width: 2 | 4 | 8, value: number];

interface Written {
  readonly name: Buffer;
  readonly method: number;
  readonly start: number;
  crc: number;
  size: number;
  storedSize: number;
}

function pack(...fields: Field[]): Buffer {
  const bytes = Buffer.alloc(fields.reduce((length, [width]) => length + width, 0));
  let at = 0;
  for (const [width, value] of fields) {
    at =
      width === 8 ? bytes.writeBigUInt64LE(BigInt(value), at) : bytes.writeUIntLE(value, at, width);
  }
  return bytes;
}

function zip64Extra(...values: number[]): Buffer {
  return pack([2, 1], [2, 8 * values.length], ...values.map((value): Field => [8, value]));
}

function commonFields({ name, method, crc }: Written, extra: Buffer): Buffer {
  return Buffer.concat([
    pack([2, ZIP64_VERSION], [2, UTF8_NAMES], [2, method], [2, 0], [2, FIXED_DATE]),
    pack([4, crc], [4, SEE_ZIP64], [4, SEE_ZIP64], [2, name.length], [2, extra.length]),
  ]);
}

function localHeader(entry: Written): Buffer {
  const extra = zip64Extra(entry.size, entry.storedSize);
  return Buffer.concat([pack([4, 0x04034b50]), commonFields(entry, extra), entry.name, extra]);
}

function centralHeader(entry: Written): Buffer {
  const extra = zip64Extra(entry.size, entry.storedSize, entry.start);
  // The comment's length, the disk number and both kinds of attributes are 0. Then comes the
  // offset.
  const place = pack([2, 0], [2, 0], [2, 0], [4, 0], [4, SEE_ZIP64]);
  const start = pack([4, 0x02014b50], [2, ZIP64_VERSION]);
  return Buffer.concat([start, commonFields(entry, extra), place, entry.name, extra]);
}

function endRecords(count: number, start: number, length: number): Buffer {
  const shortCount = Math.min(count, 0xffff);
  const end = Buffer.concat([
    pack([4, 0x06054b50], [2, 0], [2, 0], [2, shortCount], [2, shortCount]),
    pack([4, length], [4, Math.min(start, SEE_ZIP64)], [2, 0]),
  ]);
  // NumPy recognises an empty archive only if it starts with this record.
  if (count === 0) return end;
  return Buffer.concat([
    pack([4, 0x06064b50], [8, 44], [2, ZIP64_VERSION], [2, ZIP64_VERSION], [4, 0], [4, 0]),
    pack([8, count], [8, count], [8, length], [8, start]),
    pack([4, 0x07064b50], [4, 0], [8, start + length], [4, 1]),
    end,
  ]);
}

/** Deflates one piece. It ends on a flush and not a final block, so pieces join into one stream. */
function deflatePiece(bytes: Uint8Array): Task<Buffer> {
  const zlib: typeof import('node:zlib') = require('node:zlib');
  const options = { finishFlush: zlib.constants.Z_SYNC_FLUSH, chunkSize: 2 ** 16 };
  return step(
    () => zlib.deflateRawSync(bytes, options),
    () => promisify(zlib.deflateRaw)(bytes, options),
  );
}

export class ZipWriter {
  readonly #sink: Sink;
  readonly #method: number;
  readonly #entries: Written[] = [];

  constructor(sink: Sink, compress: boolean) {
    this.#sink = sink;
    this.#method = compress ? DEFLATED : STORED;
  }

  *add(
    name: string,
    produce: (write: (bytes: Uint8Array) => Task<void>) => Task<void>,
  ): Task<void> {
    const { crc32 }: typeof import('node:zlib') = require('node:zlib');
    const sink = this.#sink;
    const method = this.#method;
    const entry = {
      name: Buffer.from(name),
      method,
      start: sink.size,
      crc: 0,
      size: 0,
      storedSize: 0,
    };
    yield* sink.write(localHeader(entry));
    const dataStart = sink.size;
    yield* produce(function* (bytes) {
      entry.crc = crc32(bytes, entry.crc);
      entry.size += bytes.length;
      yield* sink.write(method === DEFLATED ? yield* deflatePiece(bytes) : bytes);
    });
    if (method === DEFLATED) yield* sink.write(DEFLATE_END);
    entry.storedSize = sink.size - dataStart;
    yield* sink.write(localHeader(entry), entry.start);
    this.#entries.push(entry);
  }

  *finish(): Task<void> {
    const directory = Buffer.concat(this.#entries.map(centralHeader));
    const end = endRecords(this.#entries.length, this.#sink.size, directory.length);
    yield* this.#sink.write(Buffer.concat([directory, end]));
  }
}
