// The safetensors format: the header's length, the header in JSON, then the data without gaps.

import { TextDecoder } from 'node:util';
import type { DType } from '../../types/dtype.js';
import { dtypes } from '../core/dtype.js';
import { fail, show } from '../core/errors.js';
import type { View } from '../core/view.js';
import { isPlainObject } from '../memory/scope.js';
import { FLOAT8_FORMATS } from './float8.js';
import { forEachPiece } from './pieces.js';
import type { Sink } from './sink.js';
import { failFormat, type Reader, readBytes, readerAt, type Source } from './source.js';
import {
  byteLengthOf,
  type Contents,
  checkDataLength,
  type Header,
  isCount,
  plainArray,
  type StoredArray,
  toStoredShape,
} from './stored.js';
import type { Progress, Task } from './task.js';

const LENGTH_BYTES = 8;
/** The format allows 100 MB, but that much JSON can exhaust the JavaScript heap. */
const MAX_HEADER_BYTES = 2 ** 24;
const METADATA = '__metadata__';

const CODES: Partial<Record<DType, string>> = {
  bool: 'BOOL',
  int8: 'I8',
  uint8: 'U8',
  int16: 'I16',
  uint16: 'U16',
  int32: 'I32',
  uint32: 'U32',
  int64: 'I64',
  uint64: 'U64',
  float16: 'F16',
  bfloat16: 'BF16',
  float32: 'F32',
  float64: 'F64',
  complex64: 'C64',
};

interface Tensor {
  readonly name: string;
  readonly header: Header;
  readonly begin: number;
  readonly end: number;
}

export function isMetadata(value: unknown): value is Record<string, string> {
  return isPlainObject(value) && Object.values(value).every((text) => typeof text === 'string');
}

export function* readJson(
  read: Reader,
  length: number,
  label: string,
): Task<Record<string, unknown>> {
  if (length > MAX_HEADER_BYTES)
    failFormat(`${label} has ${length} bytes; the limit is ${MAX_HEADER_BYTES}`);
  const bytes = yield* readBytes(read, length);
  let fields: unknown;
  try {
    fields = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    failFormat(`${label} is not JSON: ${(error as Error).message}`);
  }
  return isPlainObject(fields) ? fields : failFormat(`${label} is not a JSON object`);
}

function parseTensor(name: string, fields: unknown): Tensor {
  const label = `array ${show(name)}`;
  if (!isPlainObject(fields) || typeof fields.dtype !== 'string')
    failFormat(`${label} has no dtype`);
  const { dtype: storedAs, data_offsets: offsets } = fields;
  if (
    !Array.isArray(offsets) ||
    offsets.length !== 2 ||
    !offsets.every(isCount) ||
    offsets[0] > offsets[1]
  ) {
    failFormat(`${label} has the invalid data_offsets ${show(offsets)}`);
  }
  const float8 = FLOAT8_FORMATS.get(storedAs);
  const dtype =
    (float8 && dtypes.float32) ??
    Object.values(dtypes).find((each) => CODES[each.name] === storedAs) ??
    `has the unsupported dtype ${show(storedAs)}`;
  const header = { shape: toStoredShape(fields.shape, label), storedAs, dtype, float8 };
  const [begin, end] = offsets;
  checkDataLength(header, end - begin, label);
  return { name, header, begin, end };
}

function checkCoverage(tensors: readonly Tensor[], available: number): void {
  let covered = 0;
  for (const { name, begin, end } of tensors.toSorted(
    (a, b) => a.begin - b.begin || a.end - b.end,
  )) {
    if (begin !== covered) {
      failFormat(`array ${show(name)} ${begin < covered ? 'overlaps another' : 'follows a gap'}`);
    }
    covered = end;
  }
  if (covered !== available) {
    const fault = covered > available ? 'is truncated' : 'has surplus data';
    failFormat(`the file ${fault}: its arrays take ${covered} bytes, and there are ${available}`);
  }
}

export function* openSafetensors(source: Source): Task<Contents> {
  const read = readerAt(source, 0);
  const length = Number((yield* readBytes(read, LENGTH_BYTES)).readBigUInt64LE());
  const dataStart = LENGTH_BYTES + length;
  if (dataStart > source.size) {
    failFormat(
      `the file is truncated or not safetensors: it claims a header of ${length} bytes, and has ${source.size}`,
    );
  }
  const fields = yield* readJson(read, length, 'the header');
  const metadata = fields[METADATA] ?? {};
  if (!isMetadata(metadata)) failFormat(`${METADATA} must hold only strings`);
  const tensors = Object.keys(fields)
    .filter((name) => name !== METADATA)
    .map((name) => parseTensor(name, fields[name]));
  checkCoverage(tensors, source.size - dataStart);

  const arrays = new Map<string, StoredArray>();
  for (const { name, header, begin } of tensors) {
    arrays.set(name, plainArray(header, source, dataStart + begin));
  }
  return { arrays, metadata };
}

export function* writeSafetensors(
  arrays: Map<string, View>,
  sink: Sink,
  metadata: Record<string, string> | undefined,
  progress: Progress,
): Task<void> {
  if (arrays.has(METADATA)) fail('ERR_ND_VALUE', `safetensors reserves the name ${METADATA}`);
  // Widest first, so that every array is aligned for readers that map the file.
  const ordered = [...arrays].sort(([, a], [, b]) => b.dtype.itemSize - a.dtype.itemSize);
  const fields = new Map<string, unknown>([[METADATA, metadata], ...arrays]);
  let end = 0;
  for (const [name, { dtype, shape }] of ordered) {
    const code =
      CODES[dtype.name] ??
      fail('ERR_ND_DTYPE', `safetensors has no ${dtype.name}, which ${show(name)} is`);
    const begin = end;
    end += byteLengthOf(shape, dtype);
    fields.set(name, { dtype: code, shape, data_offsets: [begin, end] });
  }
  const json = Buffer.from(JSON.stringify(Object.fromEntries(fields)));
  const length = Math.ceil(json.length / LENGTH_BYTES) * LENGTH_BYTES;
  if (length > MAX_HEADER_BYTES) {
    fail('ERR_ND_TOO_LARGE', `the header needs ${length} bytes; the limit is ${MAX_HEADER_BYTES}`);
  }
  const header = Buffer.alloc(LENGTH_BYTES + length, ' ');
  header.set(json, header.writeBigUInt64LE(BigInt(length)));
  yield* sink.write(header);
  for (const [, view] of ordered) {
    yield* forEachPiece(view, function* (bytes) {
      yield* sink.write(bytes);
      yield* progress.advance(bytes.length);
    });
  }
}
