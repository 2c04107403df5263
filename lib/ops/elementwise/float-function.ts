// What the special functions share. Unlike `exp`, they give float64 for every integer dtype, since
// float16 would overflow at `gamma(10)`.

import type { DType } from '../../../types/dtype.js';
import type { BinaryResult } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promoteAll, quotientOf } from '../../core/promotion.js';
import { dtypeOfScalar, isScalar } from '../../core/scalar.js';
import type { View } from '../../core/view.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { withPlainCall } from '../../primitives/elementwise/plain-call.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import {
  commonDTypeOfAll,
  type Operand,
  operandView,
  requestedDType,
  toOperand,
} from '../support/operands.js';
import { applyElementwise, applyWhere, UFUNC_OPTIONS, type UfuncOptions } from './apply.js';

/** The dtype of a special function of two operands, or of one. */
export type FloatFunctionResult<A, B = A> = BinaryResult<'quotient', A, B>;

export type FloatFunction = <
  X extends ArrayLike,
  T extends DType = FloatFunctionResult<X>,
  O extends DType = T,
>(
  x: X,
  options?: UfuncOptions<O, T>,
) => NDArray<NoInfer<O>>;

/** Does the work once the arguments are read. The inputs are yet to be cast to `dtype`. */
export type FloatBody = (inputs: readonly View[], dtype: DTypeInfo, out: unknown) => NDArray;

/** From the operands' common dtype to the one that the op computes in. */
type DTypeRule = (common: DTypeInfo) => DTypeInfo;

/** The body that applies the elementwise primitive `name`. */
export function floatBody(name: string): FloatBody {
  const primitive = elementwise(name);
  return (inputs, dtype, out) => applyElementwise(primitive, inputs, { dtype }, out);
}

export function computedDType(
  operands: readonly Operand[],
  requested: unknown,
  rule: DTypeRule,
): DTypeInfo {
  if (requested === undefined) {
    const scalars = operands.filter(isScalar);
    const isAllScalars = scalars.length === operands.length;
    return rule(isAllScalars ? promoteAll(scalars.map(dtypeOfScalar)) : commonDTypeOfAll(operands));
  }
  const dtype = requestedDType(requested, operands);
  if (rule(dtype) !== dtype) fail('ERR_ND_DTYPE', `the result cannot be computed as ${dtype.name}`);
  return dtype;
}

/** Reads an op's operands and options, and runs `body`. */
export function applyFloatBody<D extends DType>(
  body: FloatBody,
  args: readonly unknown[],
  options: UfuncOptions | undefined,
  rule: DTypeRule = quotientOf,
): NDArray<D> {
  const { out, dtype: requested, where } = readOptions(options, UFUNC_OPTIONS);
  const operands = args.map(toOperand);
  const dtype = computedDType(operands, requested, rule);
  const inputs = operands.map((operand) => operandView(operand, dtype));
  if (where === undefined) return body(inputs, dtype, out) as NDArray<D>;
  return applyWhere(where, out, (hide) => body(inputs.map(hide), dtype, undefined)) as NDArray<D>;
}

/** An op of one operand. It applies the primitive of its name, as `body` too must for real floats. */
export function floatFunction(name: string, body?: FloatBody): FloatFunction {
  const own = name.slice(name.indexOf('.') + 1);
  const run = body ?? floatBody(own);
  const general = op(name, (x: unknown, options?: UfuncOptions) =>
    applyFloatBody(run, [x], options),
  );
  return withPlainCall(general, 1, elementwise(own), quotientOf) as FloatFunction;
}
