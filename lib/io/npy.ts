// NumPy's .npy format, versions 1 to 3.

import { type DTypeInfo, dtypes, type Kind } from '../core/dtype.js';
import { show } from '../core/errors.js';
import type { Order, Shape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { forEachPiece } from './pieces.js';
import { parseLiteral } from './python-literal.js';
import { failFormat, readBytes, readerAt, type Source } from './source.js';
import {
  type Contents,
  checkDataLength,
  type Header,
  plainArray,
  toStoredShape,
} from './stored.js';
import type { Progress, Task } from './task.js';

const MAGIC = '\x93NUMPY';
export const NOT_NPY = 'is not in .npy format: it does not start with \\x93NUMPY';
const ALIGNMENT = 64;
const MAX_HEADER_BYTES = 2 ** 16;
const LETTERS: Record<Kind, string> = {
  bool: 'b',
  signed: 'i',
  unsigned: 'u',
  float: 'f',
  complex: 'c',
};

function descrOf(dtype: DTypeInfo): string {
  // NumPy knows this name once ml_dtypes is imported, and refuses it clearly otherwise.
  if (dtype === dtypes.bfloat16) return 'bfloat16';
  return `${dtype.itemSize === 1 ? '|' : '<'}${LETTERS[dtype.kind]}${dtype.itemSize}`;
}

function dtypeOf(descr: string): DTypeInfo | string {
  // np.save writes ml_dtypes' bfloat16 as '<V2'. Plain two-byte records differ: they are '|V2'.
  if (descr === '<V2' || descr === 'bfloat16') return dtypes.bfloat16;
  const code = descr.replace(/^[<>|=]/, '');
  const dtype = Object.values(dtypes).find((each) => descrOf(each).slice(1) === code);
  if (dtype !== undefined && dtype !== dtypes.bfloat16) return dtype;
  if (/^O/.test(code)) return 'holds pickled Python objects, which are never loaded';
  if (/^[SUa]/.test(code)) return `holds strings (${show(descr)}), which no dtype can`;
  if (/^[Mm]/.test(code)) return `holds dates or durations (${show(descr)}); save them as int64`;
  return `has the unsupported dtype ${show(descr)}`;
}

function parseHeader(text: string, label: string): Header {
  const fields = parseLiteral(text, label);
  const keys = ['descr', 'fortran_order', 'shape'];
  if (!(fields instanceof Map) || fields.size !== 3 || !keys.every((key) => fields.has(key))) {
    failFormat(`${label} has a malformed header: it must hold exactly ${keys.join(', ')}`);
  }
  const [descr, isFortran, storedShape] = keys.map((key) => fields.get(key));
  if (typeof isFortran !== 'boolean')
    failFormat(`${label} has the invalid order ${show(isFortran)}`);
  const shape = toStoredShape(storedShape, label);
  if (Array.isArray(descr)) {
    const dtype = 'has a structured dtype; save its fields as separate arrays';
    return { shape, storedAs: 'structured', dtype };
  }
  if (typeof descr !== 'string') failFormat(`${label} has the invalid dtype ${show(descr)}`);
  const order = isFortran ? 'F' : 'C';
  return { shape, storedAs: descr, dtype: dtypeOf(descr), order, isBigEndian: descr[0] === '>' };
}

/** `start` is the position of the first element. Gives undefined for a file of another kind. */
export function* readNpyHeader(
  source: Source,
  label: string,
): Task<{ header: Header; start: number } | undefined> {
  const { size } = source;
  const read = readerAt(source, 0);
  let left = size;
  const take = (length: number): Task<Buffer> => {
    if (length > left) failFormat(`${label} is truncated: it ends inside its header`);
    left -= length;
    return readBytes(read, length);
  };
  const magic = yield* take(Math.min(MAGIC.length, size));
  if (magic.toString('latin1') !== MAGIC) return undefined;
  const [major, minor] = yield* take(2);
  if (major < 1 || major > 3 || minor !== 0) {
    failFormat(`${label} has .npy version ${major}.${minor}; 1.0, 2.0 and 3.0 are supported`);
  }
  const width = major === 1 ? 2 : 4;
  const length = (yield* take(width)).readUIntLE(0, width);
  if (length > MAX_HEADER_BYTES) {
    failFormat(`${label} claims a header of ${length} bytes; the limit is ${MAX_HEADER_BYTES}`);
  }
  const header = parseHeader(
    (yield* take(length)).toString(major === 3 ? 'utf8' : 'latin1'),
    label,
  );
  checkDataLength(header, left, label);
  return { header, start: size - left };
}

export function* openNpy(source: Source): Task<Contents> {
  const { header, start } =
    (yield* readNpyHeader(source, 'the file')) ?? failFormat(`the file ${NOT_NPY}`);
  return { arrays: new Map([['', plainArray(header, source, start)]]), metadata: {} };
}

/**
 * Always writes version 1.0, whose header has room for the shape of any array. It is padded to at
 * least `leastLength` bytes.
 */
export function encodeHeader(
  dtype: DTypeInfo,
  shape: Shape,
  order: Order,
  leastLength = 0,
): Buffer {
  const tuple = `(${shape.join(', ')}${shape.length === 1 ? ',' : ''})`;
  const isFortran = order === 'F' ? 'True' : 'False';
  const text = `{'descr': '${descrOf(dtype)}', 'fortran_order': ${isFortran}, 'shape': ${tuple}, }`;
  const start = `${MAGIC}\x01\x00\0\0`;
  const needed = Math.max(start.length + text.length + 1, leastLength);
  const length = Math.ceil(needed / ALIGNMENT) * ALIGNMENT;
  const bytes = Buffer.from(`${(start + text).padEnd(length - 1)}\n`, 'latin1');
  bytes.writeUInt16LE(length - start.length, start.length - 2);
  return bytes;
}

export function* writeNpy(
  view: View,
  write: (bytes: Uint8Array) => Task<void>,
  progress: Progress,
): Task<void> {
  const isFortran = view.isDense('F') && !view.isDense();
  yield* write(encodeHeader(view.dtype, view.shape, isFortran ? 'F' : 'C'));
  yield* forEachPiece(isFortran ? view.reverseAxes() : view, function* (bytes) {
    yield* write(bytes);
    yield* progress.advance(bytes.length);
  });
}
