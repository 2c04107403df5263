// Apache Arrow vectors, read through the fields that mirror Arrow's memory format.

import { types } from 'node:util';
import type { DType, TypedArray } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, isInexact, toOptionalDType } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { fitsInteger } from '../../core/scalar.js';
import { checkRank, type Shape, sizeOf } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { fieldsOf, readingUserValues, wrap } from '../../memory/scope.js';
import { readOptions, toCount, toList } from '../../ops/support/arguments.js';
import { toView } from '../../ops/support/convert.js';
import { copyInto } from '../../primitives/support/assign.js';
import { scalarView } from '../../primitives/support/constants.js';
import { castTo } from '../../primitives/support/copy.js';
import { reshaped } from '../../primitives/support/views.js';
import { allocate } from '../../runtime/emit.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';

const TYPE_IDS = { int: 2, float: 3, bool: 6, fixedSizeList: 16 };
const FLOATS = [dtypes.float16, dtypes.float32, dtypes.float64];

interface ArrowType {
  readonly typeId: number;
  readonly bitWidth?: number;
  readonly isSigned?: boolean;
  readonly precision?: number;
  readonly listSize?: number;
  readonly valueType?: ArrowType;
}

/** In a slice, `values` and `children` are already cut, and `offset` applies only to bitmaps. */
interface Chunk {
  readonly length: number;
  readonly offset: number;
  readonly nullCount: number;
  readonly nullBitmap: Uint8Array;
  readonly values: TypedArray;
  readonly children: readonly Chunk[];
}

interface Vector {
  readonly type: ArrowType;
  readonly data: readonly unknown[];
}

type ArrowDType<T> = 0 extends 1 & T
  ? DType
  : T extends { listSize: number; valueType: infer Element }
    ? ArrowDType<Element>
    : T extends { TValue: boolean }
      ? 'bool'
      : T extends { precision: unknown; TArray: Uint16Array }
        ? 'float16'
        : T extends { TArray: infer Values extends TypedArray }
          ? DTypeOf<Values>
          : DType;

export interface FromArrowOptions<D extends DType = DType> {
  /** The value that stands for a null, such as `NaN`. @default A null throws */
  nulls?: number | bigint | boolean;
  /** Converts the values, as `astype` does. @default That of the vector */
  dtype?: D;
}

function describe(outer: ArrowType): { dtype: DTypeInfo; rowShape: Shape } {
  const rowShape: number[] = [];
  let type: ArrowType | undefined = outer;
  for (; type?.typeId === TYPE_IDS.fixedSizeList; type = type.valueType) {
    checkRank(rowShape.push(toCount(type.listSize, 'listSize')) + 1);
  }
  let dtype: DTypeInfo | undefined;
  if (type?.typeId === TYPE_IDS.bool) dtype = dtypes.bool;
  else if (type?.typeId === TYPE_IDS.float) dtype = FLOATS[toCount(type.precision, 'precision')];
  else if (type?.typeId === TYPE_IDS.int)
    dtype = dtypes[`${type.isSigned ? '' : 'u'}int${toCount(type.bitWidth, 'bitWidth')}` as DType];
  const supported = 'integers, floats, booleans and fixed-size lists of them are read';
  return {
    dtype: dtype ?? fail('ERR_ND_DTYPE', `the vector holds ${outer}; only ${supported}`),
    rowShape,
  };
}

function failMalformed(): never {
  return fail('ERR_ND_ARGUMENT', "the vector's buffers do not match its type and length");
}

/** A copy of `depth` levels, since its numbers must not change once they have been checked. */
function copyOfChunk(chunk: Chunk | undefined, length: number, depth: number): Chunk {
  const { offset, nullCount, nullBitmap, values, children } = chunk ?? failMalformed();
  const inner = depth > 0 ? [copyOfChunk(children?.[0], length, depth - 1)] : [];
  const start = typeof offset === 'number' ? offset : Number.NaN;
  return { length, offset: start, nullCount, nullBitmap, values, children: inner };
}

/** Those that are not empty. */
function chunksOf(data: readonly unknown[], depth: number): Chunk[] {
  return toList(data, 'data', (chunk) => {
    const length = toCount((chunk as Chunk | undefined)?.length, 'length');
    return length > 0 ? [copyOfChunk(chunk as Chunk, length, depth)] : [];
  }).flat();
}

function bitsOf(bitmap: unknown, offset: number, count: number): (index: number) => number {
  if (!types.isUint8Array(bitmap) || !(offset >= 0 && offset + count <= bitmap.length * 8))
    failMalformed();
  return (index) => (bitmap[Math.floor((offset + index) / 8)] >> ((offset + index) % 8)) & 1;
}

/**
 * The rows up to the last one that is not null. Arrow pads the shorter columns of a table with null
 * rows that have no values behind them.
 */
function rowsWithValues({ length, offset, nullCount, nullBitmap }: Chunk): number {
  if (nullCount === 0) return length;
  const isValid = bitsOf(nullBitmap, offset, length);
  let rows = length;
  while (rows > 0 && !isValid(rows - 1)) rows--;
  return rows;
}

function valuesOf(chunk: Chunk, shape: Shape, dtype: DTypeInfo): View {
  if (shape[0] === 0) return allocate(shape, dtype);
  const leaf = shape.slice(1).reduce((parent) => parent.children[0], chunk);
  const size = sizeOf(shape);
  if (dtype === dtypes.bool) {
    const bitAt = bitsOf(leaf.values, leaf.offset, size);
    const view = allocate(shape, dtype);
    const bytes = view.storage.writableBytes(0, size);
    for (let index = 0; index < size; index++) bytes[index] = bitAt(index);
    return view;
  }
  if (!types.isTypedArray(leaf.values)) failMalformed();
  const flat = toView(leaf.values);
  if (flat.dtype.TypedArray !== dtype.TypedArray || flat.size < size) failMalformed();
  return reshaped(new View(flat.storage, dtype, [size], [1], 0, true), shape);
}

/**
 * Each run of elements that is null, at any depth of the lists, as a start and a length. `shape` is
 * that of the rows with values.
 */
function* nullRuns(chunk: Chunk, shape: Shape): Generator<[number, number]> {
  let level = chunk;
  for (let depth = 1; depth <= shape.length; level = level.children[0], depth++) {
    if (level.nullCount === 0) continue;
    const count = sizeOf(shape.slice(0, depth));
    const width = sizeOf(shape.slice(depth));
    const isValid = bitsOf(level.nullBitmap, level.offset, count);
    for (let index = 0; index < count; index++) {
      if (!isValid(index)) yield [index * width, width];
    }
  }
  const padding = chunk.length - shape[0];
  if (padding > 0) yield [sizeOf(shape), padding * sizeOf(shape.slice(1))];
}

function toFiller(nulls: unknown, dtype: DTypeInfo): Uint8Array {
  if (typeof nulls !== 'number' && typeof nulls !== 'bigint' && typeof nulls !== 'boolean') {
    fail(
      'ERR_ND_ARGUMENT',
      `nulls must be the value to put for a null, such as NaN; got ${show(nulls)}`,
    );
  }
  const number = Number(nulls);
  const isWhole =
    Number.isInteger(number) && fitsInteger(typeof nulls === 'bigint' ? nulls : number, dtype);
  if (dtype === dtypes.bool ? number !== 0 && number !== 1 : !isInexact(dtype) && !isWhole) {
    fail('ERR_ND_DTYPE', `${dtype.name} cannot hold nulls: ${show(nulls)}; set dtype: 'float64'`);
  }
  return scalarView(nulls, dtype).storage.readableBytes(0, dtype.itemSize);
}

function join(
  chunks: readonly Chunk[],
  parts: readonly View[],
  result: View,
  filler: Uint8Array | undefined,
): View {
  const { itemSize } = result.dtype;
  const bytes = result.storage.writableBytes(0, result.size * itemSize);
  const memory = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const rowSize = sizeOf(result.shape.slice(1));
  let row = 0;
  parts.forEach((part, index) => {
    copyInto(result.slice(0, row, part.shape[0]), part);
    const offset = row * rowSize * itemSize;
    for (const [start, length] of nullRuns(chunks[index], part.shape)) {
      if (filler === undefined) {
        const where = row + Math.floor(start / (rowSize || 1));
        fail('ERR_ND_VALUE', `row ${where} holds a null; set nulls to a value for it, such as NaN`);
      }
      memory.fill(filler, offset + start * itemSize, offset + (start + length) * itemSize);
    }
    row += chunks[index].length;
  });
  return result;
}

function readVector(vector: Vector, given: FromArrowOptions): View {
  const { type, data } = fieldsOf(vector, ['type', 'data']);
  if (typeof type?.typeId !== 'number' || !Array.isArray(data)) {
    fail(
      'ERR_ND_ARGUMENT',
      `expected an Arrow vector, such as table.getChild(name), got ${show(vector)}`,
    );
  }
  const { dtype: stored, rowShape } = describe(type);
  const dtype = toOptionalDType(given.dtype) ?? stored;
  const filler = given.nulls === undefined ? undefined : toFiller(given.nulls, dtype);
  const chunks = chunksOf(data, rowShape.length);
  const parts = chunks.map((chunk) =>
    valuesOf(chunk, [rowsWithValues(chunk), ...rowShape], stored),
  );
  if (parts.length === 1 && nullRuns(chunks[0], parts[0].shape).next().done) {
    return castTo(parts[0], dtype);
  }
  const rows = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  return join(chunks, parts, allocate([rows, ...rowShape], dtype), filler);
}

/**
 * An apache-arrow vector of numbers, booleans or fixed-size lists of them, as an array. It shares
 * the memory of a numeric vector that has one chunk and no nulls. A null throws unless `nulls` is set.
 * @example const { vectorFromArray } = require('apache-arrow');
 * nd.fromArrow(vectorFromArray([1.5, null]), { nulls: NaN }) // => [1.5, NaN]
 */
export const fromArrow = op(
  'fromArrow',
  <T, D extends DType = ArrowDType<T>>(
    vector: { readonly type: T; readonly data: readonly unknown[] },
    options?: FromArrowOptions<D>,
  ): NDArray<NoInfer<D>> => {
    requireEager('it reads values', 'call it first and pass the array in');
    const given = readOptions(options, ['nulls', 'dtype']);
    return wrap(readingUserValues((each) => readVector(each as Vector, given), vector));
  },
);
