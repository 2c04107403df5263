// On a small array the call is the whole cost, so the commonest elementwise call skips promotion,
// broadcasting and planning: packed operands of one shape and dtype, or a float array and a number.

import { addon } from '../../core/addon.js';
import { type DTypeInfo, dtypes, isHalf } from '../../core/dtype.js';
import { type NDArray, peekView } from '../../core/ndarray.js';
import type { Shape } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { takeBlock } from '../../memory/pool.js';
import { wrap } from '../../memory/scope.js';
import { BufferStorage } from '../../memory/storage.js';
import type { ElementwiseKernel } from '../../runtime/kernel.js';
import { stack } from '../support/stack.js';
import type { Elementwise } from './define.js';

/** Far below the size at which threads could help. */
const MAX_ELEMENTS = 1024;
const SCALAR = -1;

const buffer = new ArrayBuffer(8 * Float64Array.BYTES_PER_ELEMENT);
const words = new Float64Array(buffer);
const { runPacked } = addon;

function isPackedAs(view: View, shape: Shape): boolean {
  if (view.shape.length !== shape.length) return false;
  let stride = 1;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (view.shape[axis] !== shape[axis] || view.strides[axis] !== stride) return false;
    stride *= shape[axis];
  }
  return true;
}

/** Nothing if the addon refuses, for the general path to find out why. */
function run(kernel: ElementwiseKernel, a: View, b: View | number): NDArray | undefined {
  const first = a.storage.forReading();
  const second = typeof b === 'number' ? first : b.storage.forReading();
  const byteLength = a.size * kernel.output.itemSize;
  const block = takeBlock(byteLength);
  // Small arrays often share a slab, and each buffer passed costs Node-API calls.
  const firstIndex = first.handle === block.handle ? 0 : 1;
  const secondIndex = second.handle === first.handle ? firstIndex : 2;
  words[0] = kernel.code;
  words[1] = a.size;
  words[2] = 0;
  words[3] = block.byteOffset;
  words[4] = firstIndex;
  words[5] = first.byteOffset + a.offset;
  words[6] = typeof b === 'number' ? SCALAR : secondIndex;
  words[7] = typeof b === 'number' ? b : second.byteOffset + b.offset;
  let fault: unknown;
  if (secondIndex === 0) fault = runPacked(buffer, block.handle);
  else if (secondIndex === 1) fault = runPacked(buffer, block.handle, first.handle);
  else fault = runPacked(buffer, block.handle, first.handle, second.handle);
  if (fault !== undefined) return undefined;
  const storage = new BufferStorage(block, byteLength, true);
  const result = wrap(new View(storage, kernel.output, a.shape, a.strides, 0, true, a.size));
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

/** `general`, an op of one or two operands, but quicker on small arrays when it has no options. */
export function withShortCall<F extends (...args: never[]) => NDArray>(
  general: F,
  arity: 1 | 2,
  primitive: Elementwise,
  rule: (dtype: DTypeInfo) => DTypeInfo,
): F {
  const direct: (ElementwiseKernel | null | undefined)[] = Object.values(dtypes).map(
    () => undefined,
  );
  const attempt = (first: unknown, second: unknown): NDArray | undefined => {
    const a = peekView(first);
    if (a === undefined || a.size > MAX_ELEMENTS || a.size === 0) return undefined;
    const { dtype, shape } = a;
    if (direct[dtype.code] === undefined)
      direct[dtype.code] = directKernel(primitive, arity, rule, dtype);
    const kernel = direct[dtype.code];
    if (!kernel || !isPackedAs(a, shape) || !a.storage.hasValues()) return undefined;
    if (arity === 1) return run(kernel, a, 0);
    if (typeof second === 'number')
      return dtype.kind === 'float' ? run(kernel, a, second) : undefined;
    const b = peekView(second);
    const isAlike = b?.dtype === dtype && isPackedAs(b, shape) && b.storage.hasValues();
    return isAlike ? run(kernel, a, b) : undefined;
  };
  const call = (...args: never[]): NDArray => {
    const isPlain = args.length === arity && stack.top === undefined;
    return (isPlain ? attempt(args[0], arity === 2 ? args[1] : 0) : undefined) ?? general(...args);
  };
  return Object.defineProperty(call, 'name', { value: general.name }) as F;
}
