// What every one-operand elementwise op shares: its dtype rule, `dtype`, `out` and `where`.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, FloatOf, RealOf, Results } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, isInexact } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { realOf } from '../../core/promotion.js';
import { dtypeOfScalar } from '../../core/scalar.js';
import { View } from '../../core/view.js';
import { type Elementwise, elementwise } from '../../primitives/elementwise/define.js';
import { withPlainCall } from '../../primitives/elementwise/plain-call.js';
import { scalarView } from '../../primitives/support/constants.js';
import { FILL } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import {
  type Operand,
  operandView,
  RULES,
  requestedDType,
  toOperand,
} from '../support/operands.js';
import { resultOf, toOut } from '../support/output.js';
import { applyElementwise, applyWhere, UFUNC_OPTIONS, type UfuncOptions } from './apply.js';

interface UnaryResults<D extends DType> extends Pick<Results<D>, 'same' | 'noBool' | 'numeric'> {
  float: FloatOf<D>;
  magnitude: RealOf<D>;
  test: 'bool';
  logical: 'bool';
  count: 'uint8';
}

type UnaryRule = keyof UnaryResults<DType>;

export type UnaryOp<R extends UnaryRule> = <
  X extends ArrayLike,
  T extends DType = UnaryResults<DTypeOf<X>>[R],
  O extends DType = T,
>(
  x: X,
  options?: UfuncOptions<O, T>,
) => NDArray<NoInfer<O>>;

/** From the operand's dtype to the one that the op computes in. */
const COMPUTED: Readonly<Record<UnaryRule, (dtype: DTypeInfo) => DTypeInfo>> = {
  ...RULES,
  magnitude: RULES.same,
  // An integer is finite and keeps its sign as a float32.
  test: (dtype) => (isInexact(dtype) ? dtype : dtypes.float32),
  count: RULES.numeric,
};

/** The rules whose result has one dtype, whatever the op computes in. */
const FIXED_RESULTS: Readonly<Partial<Record<UnaryRule, DTypeInfo>>> = {
  test: dtypes.bool,
  logical: dtypes.bool,
  count: dtypes.uint8,
};

export function unaryDType(rule: UnaryRule, x: Operand, requested: unknown): DTypeInfo {
  if (requested !== undefined) {
    if (rule === 'magnitude' && x instanceof View && x.dtype.kind === 'complex') {
      // The option names the real result, which NumPy does not let be narrower than the parts.
      if (requested === realOf(x.dtype).name) return x.dtype;
      if (requested === 'float64') return dtypes.complex128;
    }
    const fixed = FIXED_RESULTS[rule];
    const dtype = requestedDType(requested, fixed ? [] : [x]);
    const result = rule === 'magnitude' ? realOf(dtype) : COMPUTED[rule](dtype);
    if (dtype !== (fixed ?? result)) {
      fail('ERR_ND_DTYPE', `the result cannot be computed as ${dtype.name}`);
    }
    if (!fixed) return dtype;
  }
  return COMPUTED[rule](x instanceof View ? x.dtype : dtypeOfScalar(x));
}

/** Does a unary op's work once its arguments are read. `x` is yet to be cast to `dtype`. */
export interface UnaryBody {
  (x: View, dtype: DTypeInfo, out: unknown): NDArray;
  /** Set if the body only applies this, in each dtype that it has a kernel for. */
  primitive?: Elementwise;
}

/** The body that applies the elementwise primitive `name`. */
export function unaryBody(name: string): UnaryBody {
  const primitive = elementwise(name);
  const body: UnaryBody = (x, dtype, out) => applyElementwise(primitive, [x], { dtype }, out);
  body.primitive = primitive;
  return body;
}

export const unchanged = unaryBody('positive');

/** The body of a test whose answer does not depend on the values. */
export function always(answer: boolean): UnaryBody {
  const dtype = dtypes.bool;
  return ({ shape }, _dtype, out) =>
    resultOf(out, FILL([scalarView(answer, dtype)], { shape, dtype }, toOut(out)));
}

/** `body`, for an op that NumPy refuses complex numbers although a kernel would take them. */
export function realOnly(body: UnaryBody): UnaryBody {
  return (x, dtype, out) =>
    dtype.kind === 'complex'
      ? fail('ERR_ND_DTYPE', `not defined for ${dtype.name}`)
      : body(x, dtype, out);
}

/** A constant for a kernel that treats the two parts of a complex number alike. */
export function forEachPart(value: number, dtype: DTypeInfo): View {
  return scalarView(dtype.kind === 'complex' ? { re: value, im: value } : value, dtype);
}

export function unary<R extends UnaryRule>(
  name: string,
  rule: R,
  body: UnaryBody = unaryBody(name),
): UnaryOp<R> {
  const general = op(name, (x: unknown, options?: UfuncOptions): NDArray => {
    const { out, dtype, where } = readOptions(options, UFUNC_OPTIONS);
    const operand = toOperand(x);
    const computed = unaryDType(rule, operand, dtype);
    const source = operandView(operand, computed);
    if (where === undefined) return body(source, computed, out);
    return applyWhere(where, out, (hide) => body(hide(source), computed, undefined));
  });
  const apply = body.primitive
    ? withPlainCall(general, 1, body.primitive, COMPUTED[rule])
    : general;
  return apply as UnaryOp<R>;
}
