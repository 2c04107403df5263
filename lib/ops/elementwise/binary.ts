// What every elementwise op shares: promotion, weak scalars, broadcasting, `dtype` and `out`.

import type { DType, Scalar } from '../../../types/dtype.js';
import type { BinaryResult, Rule } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, isInteger, toDType } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, isHandle, type NDArray, viewOf } from '../../core/ndarray.js';
import {
  canCastSameKind,
  floatOf,
  promote,
  promoteAll,
  promoteWeakly,
  quotientOf,
} from '../../core/promotion.js';
import { dtypeOfScalar, isScalar } from '../../core/scalar.js';
import { broadcastPair, type Shape } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { type ElementwiseKernel, KernelFamily } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { withSmallPath } from '../../runtime/small.js';
import { readOptions } from '../support/arguments.js';
import { scalarView, toView } from '../support/convert.js';
import { type OutOptions, resultOf, targetFor } from '../support/output.js';

export interface ElementwiseOptions<O extends DType = DType, T extends DType = DType>
  extends OutOptions<O> {
  /** The dtype to compute in, and of the result. @default From the inputs, by NumPy's rules */
  dtype?: T;
}

export type BinaryOp<R extends Rule> = <
  A extends ArrayLike,
  B extends ArrayLike,
  T extends DType = BinaryResult<R, A, B>,
  O extends DType = T,
>(
  a: A,
  b: B,
  options?: ElementwiseOptions<O, T>,
) => NDArray<NoInfer<O>>;

/** A scalar stays a JavaScript value until the dtype it must take is known. */
export type Operand = View | Scalar;

export const ELEMENTWISE_OPTIONS = ['out', 'dtype'] as const;

/** From the operands' common dtype to the one that the op computes in. */
export const RULES: Readonly<Record<Rule, (common: DTypeInfo) => DTypeInfo>> = {
  same: (common) => common,
  noBool: (common) =>
    common.kind === 'bool'
      ? fail('ERR_ND_DTYPE', 'not defined for bool; use a logical op')
      : common,
  numeric: (common) => (common.kind === 'bool' ? dtypes.int8 : common),
  quotient: quotientOf,
  float: floatOf,
  comparison: (common) => common,
  logical: () => dtypes.bool,
};

export function toOperand(value: unknown): Operand {
  if (isHandle(value)) return viewOf(value);
  return isScalar(value) ? value : toView(value);
}

export function operandView(operand: Operand, dtype: DTypeInfo): View {
  return operand instanceof View ? operand : scalarView(operand, dtype);
}

export function commonDType(a: Operand, b: Operand): DTypeInfo {
  if (a instanceof View) {
    return b instanceof View ? promote(a.dtype, b.dtype) : promoteWeakly(a.dtype, b);
  }
  if (b instanceof View) return promoteWeakly(b.dtype, a);
  return promote(dtypeOfScalar(a), dtypeOfScalar(b));
}

/** For any number of operands, of which at least one is an array. */
export function commonDTypeOfAll(operands: readonly Operand[]): DTypeInfo {
  let dtype = promoteAll(operands.filter((x) => x instanceof View).map((x) => x.dtype));
  for (const x of operands) if (!(x instanceof View)) dtype = promoteWeakly(dtype, x);
  return dtype;
}

/** The `dtype` option, which every operand must reach without dropping to a lower kind. */
export function requestedDType(name: unknown, operands: readonly Operand[]): DTypeInfo {
  const dtype = toDType(name);
  for (const operand of operands) {
    const own = operand instanceof View ? operand.dtype : promoteWeakly(dtype, operand);
    if (!canCastSameKind(own, dtype)) {
      fail('ERR_ND_DTYPE', `cannot compute on ${own.name} in ${dtype.name}; use astype()`);
    }
  }
  return dtype;
}

/** The dtype that a binary op computes in. */
function binaryDType(rule: Rule, a: Operand, b: Operand, requested: unknown): DTypeInfo {
  if (requested !== undefined) {
    const isPredicate = rule === 'comparison' || rule === 'logical';
    const dtype = requestedDType(requested, isPredicate ? [] : [a, b]);
    if (dtype !== (isPredicate ? dtypes.bool : RULES[rule](dtype))) {
      fail('ERR_ND_DTYPE', `the result cannot be computed as ${dtype.name}`);
    }
    if (!isPredicate) return dtype;
  }
  // NumPy finds a float for each operand, so int8 with uint8 gives float16 and not float32.
  if (rule === 'float' && a instanceof View && b instanceof View) {
    if (isInteger(a.dtype) && isInteger(b.dtype))
      return promote(floatOf(a.dtype), floatOf(b.dtype));
  }
  return RULES[rule](commonDType(a, b));
}

/** Broadcasts `inputs` together and applies `kernel`, which casts them to its own dtypes. */
export function applyKernel<D extends DType>(
  kernel: ElementwiseKernel,
  inputs: readonly View[],
  out?: unknown,
): NDArray<D> {
  let shape: Shape = inputs[0].shape;
  for (let index = 1; index < inputs.length; index++) {
    shape = broadcastPair(shape, inputs[index].shape);
  }
  const target = targetFor(out, shape, kernel.output);
  emit(kernel, [target], inputs);
  return resultOf(out, target);
}

/** Does a binary op's work once its arguments are read. */
export interface BinaryBody {
  (a: Operand, b: Operand, dtype: DTypeInfo, out: unknown): NDArray;
  /** Set if, on operands of one dtype, the body only applies these kernels. */
  kernels?: KernelFamily;
}

/** The body that applies the native op `name`. */
export function binaryKernel(name: string): BinaryBody {
  const kernels = new KernelFamily(name, 2);
  const body: BinaryBody = (a, b, dtype, out) =>
    applyKernel(kernels.get(dtype), [operandView(a, dtype), operandView(b, dtype)], out);
  body.kernels = kernels;
  return body;
}

export function swapped(body: BinaryBody): BinaryBody {
  return (a, b, dtype, out) => body(b, a, dtype, out);
}

/** Every binary op by name, for `broadcastAlong`. */
export const binaryOps = new Map<string, (a: never, b: never, options?: never) => NDArray>();

export function binary<R extends Rule>(
  name: string,
  rule: R,
  body: BinaryBody = binaryKernel(name),
): BinaryOp<R> {
  const general = op(name, (a: unknown, b: unknown, options?: ElementwiseOptions): NDArray => {
    const { out, dtype } = readOptions(options, ELEMENTWISE_OPTIONS);
    const left = toOperand(a);
    const right = toOperand(b);
    return body(left, right, binaryDType(rule, left, right, dtype), out);
  });
  const apply = body.kernels ? withSmallPath(general, 2, body.kernels, RULES[rule]) : general;
  binaryOps.set(name, apply);
  return apply as BinaryOp<R>;
}

/** Another name for a binary op. */
export function alias<F extends (a: never, b: never) => NDArray>(name: string, apply: F): F {
  binaryOps.set(name, apply);
  return apply;
}
