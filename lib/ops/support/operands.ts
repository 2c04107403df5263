// Arguments that may be arrays or weak scalars, and the dtype that they share.

import type { Scalar } from '../../../types/dtype.js';
import type { Rule } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, toDType } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { isHandle, viewOf } from '../../core/ndarray.js';
import {
  canCastSameKind,
  floatOf,
  promote,
  promoteAll,
  promoteWeakly,
  quotientOf,
} from '../../core/promotion.js';
import { dtypeOfScalar, isScalar } from '../../core/scalar.js';
import { View } from '../../core/view.js';
import { scalarView } from '../../primitives/support/constants.js';
import { toView } from './convert.js';

/** A scalar stays a JavaScript value until the dtype it must take is known. */
export type Operand = View | Scalar;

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
