// What every two-operand elementwise op shares: its dtype rule, `dtype`, `out` and `where`.

import type { DType } from '../../../types/dtype.js';
import type { BinaryResult, Rule } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, isInteger } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { floatOf, promote } from '../../core/promotion.js';
import { View } from '../../core/view.js';
import { type Elementwise, elementwise } from '../../primitives/elementwise/define.js';
import { withPlainCall } from '../../primitives/elementwise/plain-call.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import {
  commonDType,
  type Operand,
  operandView,
  RULES,
  requestedDType,
  toOperand,
} from '../support/operands.js';
import { applyElementwise, applyWhere, UFUNC_OPTIONS, type UfuncOptions } from './apply.js';

export type BinaryOp<R extends Rule> = <
  A extends ArrayLike,
  B extends ArrayLike,
  T extends DType = BinaryResult<R, A, B>,
  O extends DType = T,
>(
  a: A,
  b: B,
  options?: UfuncOptions<O, T>,
) => NDArray<NoInfer<O>>;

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

/** Does a binary op's work once its arguments are read. */
export interface BinaryBody {
  (a: Operand, b: Operand, dtype: DTypeInfo, out: unknown): NDArray;
  /** Set if, on operands of one dtype, the body only applies this. */
  primitive?: Elementwise | undefined;
  /** Whether it gives that primitive `b` first. */
  isSwapped?: boolean;
}

/** The body that applies the elementwise primitive `name`. */
export function binaryBody(name: string): BinaryBody {
  const primitive = elementwise(name);
  const body: BinaryBody = (a, b, dtype, out) =>
    applyElementwise(primitive, [operandView(a, dtype), operandView(b, dtype)], { dtype }, out);
  body.primitive = primitive;
  return body;
}

export function swapped(body: BinaryBody): BinaryBody {
  const reversed: BinaryBody = (a, b, dtype, out) => body(b, a, dtype, out);
  return Object.assign(reversed, { primitive: body.primitive, isSwapped: !body.isSwapped });
}

/** Every binary op by name, for `broadcastAlong`. */
export const binaryOps = new Map<string, (a: never, b: never, options?: never) => NDArray>();

export function binary<R extends Rule>(
  name: string,
  rule: R,
  body: BinaryBody = binaryBody(name),
): BinaryOp<R> {
  const general = op(name, (a: unknown, b: unknown, options?: UfuncOptions): NDArray => {
    const { out, dtype, where } = readOptions(options, UFUNC_OPTIONS);
    const left = toOperand(a);
    const right = toOperand(b);
    const computed = binaryDType(rule, left, right, dtype);
    if (where === undefined) return body(left, right, computed, out);
    return applyWhere(where, out, (hide) => body(hide(left), hide(right), computed, undefined));
  });
  const apply = body.primitive
    ? withPlainCall(general, 2, body.primitive, RULES[rule], body.isSwapped)
    : general;
  binaryOps.set(name, apply);
  return apply as BinaryOp<R>;
}

/** Another name for a binary op. */
export function alias<F extends (a: never, b: never) => NDArray>(name: string, apply: F): F {
  binaryOps.set(name, apply);
  return apply;
}
