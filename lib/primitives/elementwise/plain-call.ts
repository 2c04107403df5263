// Most elementwise calls are plain: arrays of one dtype, or an array and a number, and no options.
// They need no promotion, make no temporaries and cannot fail, so they skip the general path, which
// takes longer than an op on a few thousand elements.

import { type DTypeInfo, isHalf, isInteger } from '../../core/dtype.js';
import { type NDArray, peekView } from '../../core/ndarray.js';
import { fitsInteger, isWeakInteger } from '../../core/scalar.js';
import { broadcastsTo, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { deferPlainCall } from '../../runtime/deferral/index.js';
import type { ElementwiseKernel } from '../../runtime/kernel.js';
import { MAX_SHORT_SIZE, runShortCall } from '../../runtime/short-call.js';
import { stack } from '../support/stack.js';
import type { Elementwise } from './define.js';

/** `scalar` stands for an input that is left out. */
function compute(
  kernel: ElementwiseKernel,
  shape: Shape,
  size: number,
  a: View | undefined,
  b: View | undefined,
  scalar: number,
): NDArray | undefined {
  const result =
    size > MAX_SHORT_SIZE
      ? deferPlainCall(kernel, shape, size, a, b, scalar)
      : runShortCall(kernel, shape, size, a, b, scalar);
  if (result === undefined) return undefined;
  const x = wrap(result);
  result.storage.dispose();
  return x;
}

function computeOnTwo(kernel: ElementwiseKernel, a: View, b: View): NDArray | undefined {
  if (broadcastsTo(b.shape, a.shape)) return compute(kernel, a.shape, a.size, a, b, 0);
  if (broadcastsTo(a.shape, b.shape)) return compute(kernel, b.shape, b.size, a, b, 0);
  const column = a.rank === 2 && a.shape[1] === 1 ? a : b;
  const row = column === a ? b : a;
  const isColumn = column.rank === 2 && column.shape[1] === 1;
  if (!isColumn || row.rank > 2 || row.shape[row.rank - 1] !== row.size) return undefined;
  return compute(kernel, [column.size, row.size], column.size * row.size, a, b, 0);
}

/** Bools and half types are cast around their kernels, so they need the general path. */
function kernelFor(
  primitive: Elementwise,
  arity: number,
  rule: (dtype: DTypeInfo) => DTypeInfo,
  dtype: DTypeInfo,
): ElementwiseKernel | null {
  if (dtype.kind === 'bool' || isHalf(dtype)) return null;
  try {
    return rule(dtype) === dtype ? primitive.kernels.get(arity, dtype) : null;
  } catch {
    return null;
  }
}

/** Whether the number takes the array's dtype, without an error. */
function suits(value: number, dtype: DTypeInfo): boolean {
  if (dtype.kind === 'float') return true;
  return isInteger(dtype) && isWeakInteger(value) && fitsInteger(value, dtype);
}

/**
 * `general`, an op of one or two operands, but quicker when it is called plainly. With `isSwapped`,
 * the primitive takes them the other way round.
 */
export function withPlainCall<F extends (...args: never[]) => NDArray>(
  general: F,
  arity: 1 | 2,
  primitive: Elementwise,
  rule: (dtype: DTypeInfo) => DTypeInfo,
  isSwapped = false,
): F {
  const kernels: (ElementwiseKernel | null | undefined)[] = [];
  const attempt = (first: unknown, second: unknown): NDArray | undefined => {
    const array = peekView(typeof first === 'number' ? second : first);
    if (array === undefined || !array.storage.hasValues()) return undefined;
    const { dtype, shape, size } = array;
    if (kernels[dtype.code] === undefined)
      kernels[dtype.code] = kernelFor(primitive, arity, rule, dtype);
    const kernel = kernels[dtype.code];
    if (!kernel) return undefined;
    if (arity === 1) return compute(kernel, shape, size, array, undefined, 0);
    if (typeof first === 'number') {
      return suits(first, dtype)
        ? compute(kernel, shape, size, undefined, array, first)
        : undefined;
    }
    if (typeof second === 'number') {
      return suits(second, dtype)
        ? compute(kernel, shape, size, array, undefined, second)
        : undefined;
    }
    const other = peekView(second);
    const isAlike = other?.dtype === dtype && other.storage.hasValues();
    return isAlike ? computeOnTwo(kernel, array, other) : undefined;
  };
  const call = (...args: never[]): NDArray => {
    if (args.length !== arity || stack.top !== undefined) return general(...args);
    const last = args[arity - 1];
    return (isSwapped ? attempt(last, args[0]) : attempt(args[0], last)) ?? general(...args);
  };
  return Object.defineProperty(call, 'name', { value: general.name }) as F;
}
