// The tests' own arrays: plain bytes in C order, which owe nothing to the package.

const STORAGE = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

export type DType = keyof typeof STORAGE;
export type Shape = readonly number[];
type Lanes = { [index: number]: number | bigint; length: number };

export const DTYPES = Object.keys(STORAGE) as DType[];
/** Data movement is written per element size, so one dtype stands for each. */
export const DTYPE_PER_SIZE: DType[] = ['uint8', 'int16', 'float32', 'int64', 'complex128'];

export const isComplex = (dtype: DType) => dtype.startsWith('complex');
export const lanesPerItem = (dtype: DType) => (isComplex(dtype) ? 2 : 1);
export const itemSize = (dtype: DType) => STORAGE[dtype].BYTES_PER_ELEMENT * lanesPerItem(dtype);
export const typedArrayName = (dtype: DType) => STORAGE[dtype].name;
export const sizeOf = (shape: Shape) => shape.reduce((size, n) => size * n, 1);
export const cStrides = (shape: Shape) => shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));

export class Dense {
  readonly dtype: DType;
  readonly shape: Shape;
  readonly bytes: Uint8Array<ArrayBuffer>;

  /** `bytes` must span its whole buffer; the default is zeros. */
  constructor(dtype: DType, shape: Shape, bytes?: Uint8Array<ArrayBuffer>) {
    this.dtype = dtype;
    this.shape = shape;
    this.bytes = bytes ?? new Uint8Array(sizeOf(shape) * itemSize(dtype));
  }

  /** The bytes as `toTypedArray` gives them: half floats as bits, complex interleaved. */
  get lanes(): Lanes {
    return new STORAGE[this.dtype](this.bytes.buffer);
  }

  reshape(shape: Shape): Dense {
    return new Dense(this.dtype, shape, this.bytes);
  }

  toString(): string {
    return `${this.dtype}[${this.shape.join(', ')}]`;
  }
}

/** For each index of `shape` in C order, `start` plus its dot product with `strides`. */
export function positions(shape: Shape, strides: Shape, start = 0): Int32Array {
  const result = new Int32Array(sizeOf(shape));
  if (result.length === 0) return result;
  result[0] = start;
  let done = 1;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const end = done * shape[axis];
    const stride = strides[axis];
    for (let i = done; i < end; i++) result[i] = result[i - done] + stride;
    done = end;
  }
  return result;
}

/** The positions that read an array of `shape` as if broadcast to `target`. */
export function broadcastPositions(shape: Shape, target: Shape): Int32Array {
  const strides = cStrides(shape).map((stride, axis) => (shape[axis] === 1 ? 0 : stride));
  return positions(target, [...target.slice(shape.length).fill(0), ...strides]);
}

// Elements move as integers, because a float load may change a NaN's bits.
function words(x: Dense): [Uint8Array | Uint16Array | Int32Array, number] {
  const size = itemSize(x.dtype);
  if (size === 1) return [x.bytes, 1];
  if (size === 2) return [new Uint16Array(x.bytes.buffer), 1];
  return [new Int32Array(x.bytes.buffer), size / 4];
}

/** The elements of `x` at the flat positions `from`; a negative position gives zero. */
export function gather(x: Dense, from: Int32Array, shape: Shape): Dense {
  const result = new Dense(x.dtype, shape);
  const [source, width] = words(x);
  const [target] = words(result);
  for (let w = 0; w < width; w++) {
    for (let i = 0; i < from.length; i++) {
      if (from[i] >= 0) target[i * width + w] = source[from[i] * width + w];
    }
  }
  return result;
}

/** Writes the elements of `x` to the flat positions `to` of `into`. */
export function scatter(x: Dense, to: Int32Array, into: Dense): void {
  const [source, width] = words(x);
  const [target] = words(into);
  for (let w = 0; w < width; w++) {
    for (let i = 0; i < to.length; i++) target[to[i] * width + w] = source[i * width + w];
  }
}

function fromHalf(bits: number, fractionBits: number): number {
  const top = 0x7fff >> fractionBits;
  const exponent = (bits & 0x7fff) >> fractionBits;
  const fraction = (bits & ((1 << fractionBits) - 1)) / (1 << fractionBits);
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === top) return fraction === 0 ? sign / 0 : 0 / 0;
  return sign * (exponent === 0 ? 2 * fraction : 1 + fraction) * 2 ** (exponent - (top >> 1));
}

const halfTable = (fractionBits: number) =>
  new Float32Array(1 << 16).map((_, bits) => fromHalf(bits, fractionBits));
const halfTables: Partial<Record<DType, Float32Array>> = {};

/** Like `lanes`, but with half floats decoded. */
export function numbers(x: Dense): Lanes {
  if (x.dtype !== 'float16' && x.dtype !== 'bfloat16') return x.lanes;
  const table = halfTables[x.dtype] ?? halfTable(x.dtype === 'float16' ? 10 : 7);
  halfTables[x.dtype] = table;
  const bits = new Uint16Array(x.bytes.buffer);
  const result = new Float32Array(bits.length);
  for (let i = 0; i < bits.length; i++) result[i] = table[bits[i]];
  return result;
}

/** The elements in C order, as `item` gives them. */
export function elements(x: Dense): unknown[] {
  const values = numbers(x);
  return Array.from({ length: sizeOf(x.shape) }, (_, i) => {
    if (isComplex(x.dtype)) return { re: values[2 * i], im: values[2 * i + 1] };
    return x.dtype === 'bool' ? values[i] !== 0 : values[i];
  });
}
