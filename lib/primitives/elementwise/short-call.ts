// On a small array the call is the whole cost, so the commonest elementwise call skips promotion and
// planning: arrays of one dtype, or an array and a number that has its dtype.

import { addon } from '../../core/addon.js';
import { type DTypeInfo, dtypes, isHalf, isInteger } from '../../core/dtype.js';
import { type NDArray, peekView } from '../../core/ndarray.js';
import { fitsInteger, isWeakInteger } from '../../core/scalar.js';
import { broadcastsTo, packedStrides, type Shape } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { takeBlock } from '../../memory/allocator.js';
import { wrap } from '../../memory/scope.js';
import { BufferStorage } from '../../memory/storage.js';
import type { ElementwiseKernel } from '../../runtime/kernel.js';
import { stack } from '../support/stack.js';
import type { Elementwise } from './define.js';

/** An input must fit the addon's buffer even as complex128. Threads could not help so few. */
const MAX_ELEMENTS = addon.maxShortBytes / dtypes.complex128.itemSize - 1;
const SCALAR = -1;

// The words are in the format that native/runtime/decoder.h describes.
const FIRST_INPUT = 5;
const SECOND_INPUT = 9;
const buffer = new ArrayBuffer(13 * Float64Array.BYTES_PER_ELEMENT);
const words = new Float64Array(buffer);
const { runShort } = addon;

type Input = View | number;

/** The shape of the result, unless it takes the general path to work out. */
function shapeOf(a: View, b: View): Shape | undefined {
  if (broadcastsTo(b.shape, a.shape)) return a.shape;
  if (broadcastsTo(a.shape, b.shape)) return b.shape;
  const [column, row] = a.shape[1] === 1 ? [a, b] : [b, a];
  const isOuter = column.rank === 2 && column.shape[1] === 1 && row.shape.at(-1) === row.size;
  return isOuter && row.rank <= 2 ? [column.size, row.size] : undefined;
}

/** Writes an input's strides. False if two are not enough to reach its elements. */
function encodeStrides(at: number, input: Input, rank: number, size: number): boolean {
  if (typeof input === 'number') return true;
  const { shape, strides } = input;
  if (rank > 2) {
    words[at + 2] = 0;
    words[at + 3] = input.size === 1 ? 0 : 1;
    return input.size === 1 || (input.size === size && input.isDense());
  }
  const last = shape.length - 1;
  words[at + 2] = last > 0 && shape[0] !== 1 ? strides[0] : 0;
  words[at + 3] = last >= 0 && shape[last] !== 1 ? strides[last] : 0;
  return true;
}

/** Nothing where the short form does not serve, or if the addon refuses it. */
function run(kernel: ElementwiseKernel, shape: Shape, a: Input, b: Input): NDArray | undefined {
  const rank = shape.length;
  let size = 1;
  for (let axis = 0; axis < rank; axis++) size *= shape[axis];
  if (size === 0 || size > MAX_ELEMENTS) return undefined;
  if (!encodeStrides(FIRST_INPUT, a, rank, size) || !encodeStrides(SECOND_INPUT, b, rank, size)) {
    return undefined;
  }
  const first = (typeof a === 'number' ? (b as View) : a).storage.forReading();
  const second = typeof b === 'number' ? first : b.storage.forReading();
  const byteLength = size * kernel.output.itemSize;
  const block = takeBlock(byteLength);
  // Small arrays often share a slab, and each buffer passed costs Node-API calls.
  const firstIndex = first.handle === block.handle ? 0 : 1;
  const secondIndex = second.handle === first.handle ? firstIndex : 2;
  words[0] = kernel.code;
  words[1] = rank === 2 ? shape[0] : 1;
  words[2] = rank === 2 ? shape[1] : size;
  words[3] = 0;
  words[4] = block.byteOffset;
  words[FIRST_INPUT] = typeof a === 'number' ? SCALAR : firstIndex;
  words[FIRST_INPUT + 1] = typeof a === 'number' ? a : first.byteOffset + a.offset;
  words[SECOND_INPUT] = typeof b === 'number' ? SCALAR : secondIndex;
  words[SECOND_INPUT + 1] = typeof b === 'number' ? b : second.byteOffset + b.offset;
  let fault: unknown;
  if (secondIndex === 0) fault = runShort(buffer, block.handle);
  else if (secondIndex === 1) fault = runShort(buffer, block.handle, first.handle);
  else fault = runShort(buffer, block.handle, first.handle, second.handle);
  if (fault !== undefined) return undefined;
  const storage = new BufferStorage(block, byteLength, true);
  const result = wrap(new View(storage, kernel.output, shape, packedStrides(shape), 0, true, size));
  storage.dispose();
  return result;
}

/** Bools and half types are cast around their kernels, so they need the general path. */
function directKernel(
  { kernels }: Elementwise,
  arity: number,
  rule: (dtype: DTypeInfo) => DTypeInfo,
  dtype: DTypeInfo,
): ElementwiseKernel | null {
  if (dtype.kind === 'bool' || isHalf(dtype)) return null;
  try {
    return rule(dtype) === dtype ? kernels.get(arity, dtype) : null;
  } catch {
    return null;
  }
}

/** Whether the number takes the array's dtype, without an error. */
function suits(value: number, dtype: DTypeInfo): boolean {
  if (dtype.kind === 'float') return true;
  return isInteger(dtype) && isWeakInteger(value) && fitsInteger(value, dtype);
}

function smallView(value: unknown): View | undefined {
  const view = peekView(value);
  return view !== undefined && view.size <= MAX_ELEMENTS && view.storage.hasValues()
    ? view
    : undefined;
}

/** `general`, an op of one or two operands, but quicker on small arrays when it has no options. */
export function withShortCall<F extends (...args: never[]) => NDArray>(
  general: F,
  arity: 1 | 2,
  primitive: Elementwise,
  rule: (dtype: DTypeInfo) => DTypeInfo,
): F {
  const direct: (ElementwiseKernel | null | undefined)[] = [];
  const attempt = (first: unknown, second: unknown): NDArray | undefined => {
    const array = smallView(typeof first === 'number' ? second : first);
    if (array === undefined) return undefined;
    const { dtype, shape } = array;
    if (direct[dtype.code] === undefined) {
      direct[dtype.code] = directKernel(primitive, arity, rule, dtype);
    }
    const kernel = direct[dtype.code];
    if (!kernel) return undefined;
    if (arity === 1) return run(kernel, shape, array, 0);
    if (typeof first === 'number') {
      return suits(first, dtype) ? run(kernel, shape, first, array) : undefined;
    }
    if (typeof second === 'number') {
      return suits(second, dtype) ? run(kernel, shape, array, second) : undefined;
    }
    const other = smallView(second);
    if (other?.dtype !== dtype) return undefined;
    const common = shapeOf(array, other);
    return common && run(kernel, common, array, other);
  };
  const call = (...args: never[]): NDArray => {
    const isPlain = args.length === arity && stack.top === undefined;
    return (isPlain ? attempt(args[0], arity === 2 ? args[1] : 0) : undefined) ?? general(...args);
  };
  return Object.defineProperty(call, 'name', { value: general.name }) as F;
}
